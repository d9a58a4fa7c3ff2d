/* tohtml: an annotated stream, or a diff, as one page that needs no server. */
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "common/report/notes.h"
#include "common/report/oversize.h"
#include "page_template.h"
#include "parts.h"

#define DATA_MARK "@DATA@"

static void write_data(struct out *out, const struct profile *profile,
		       const struct activity_grid *grid)
{
	struct data data = { { out, .for_html = true }, profile };

	json_open(&data.json, NULL, '{');
	if (profile->diffall.len) {
		diff_write(&data);
	} else {
		struct code code = code_gather(profile);

		summary_write(&data);
		heap_write(&data);
		waits_write(&data);
		stacks_write(&data);
		tracks_write(&data, grid);
		sources_write(&data);
		code_write(&data, &code);
		loops_write(&data, &code);
		data_write_strings(&data);
	}
	json_close(&data.json, '}');
}

static void write_page(struct out *out, const struct profile *profile,
		       const struct activity_grid *grid)
{
	const char *template = (const char *)page_template;
	const char *mark = strstr(template, DATA_MARK);

	buf_add(&out->buf, template, (size_t)(mark - template));
	write_data(out, profile, grid);
	buf_text(&out->buf, mark + strlen(DATA_MARK));
}

static int run(struct strings paths, struct out *out)
{
	/* The page adds these up itself, for whichever call path is open. */
	const uint64_t recomputed =
		BREAKDOWNS & ~(KIND(ROW_BYFILE) | KIND(ROW_BYDEF) | KIND(ROW_BYOWN) |
			       KIND(ROW_BYSPOT) | KIND(ROW_BYVIA));
	struct profile profile = { 0 };
	struct timeline timeline = { &profile };
	struct activity_grid grid;
	const struct load load = { STAGE_WRITER,          .unused = recomputed,
				   .needs_samples = true, .takes_diff = true,
				   .for_people = true,    .on_sample = timeline_take,
				   .context = &timeline };

	if (profile_load(&profile, paths, &load) < 0 || activity_sum(&grid, &timeline) < 0)
		return -1;
	warn_if_calls_are_lost(&profile);
	/* The page adds up samples alone, and its notes must say so. */
	profile.has_arcs = false;
	write_page(out, &profile, &grid);
	if (out_finish(out) < 0)
		return -1;
	oversize_check_page(out);
	return 0;
}

int main(int argc, char **argv)
{
	const struct option_spec options[] = { { 0 } };
	const struct tool tool = { "tohtml",
				   "[STREAM]",
				   "Write an annotated stream, or a diff, as one web page.",
				   "periodagg run.tsv | srcannot | asmannot | tohtml >run.html",
				   NULL,
				   options };
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();

	return cli_status(run(paths, &out));
}
