/* tojson: an annotated stream as JSON. */
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "common/report/oversize.h"
#include "formats.h"

enum format { ANNOTATE, REPORT, WPERF, TRACE, CPUPROFILE, CPUPROFILE_LEGACY };

static int write_format(enum format format, struct json *json, const struct profile *profile,
			struct timeline *timeline, uint64_t top)
{
	if (format == ANNOTATE)
		write_annotate(json, profile, top);
	else if (format == REPORT)
		write_rows(json, profile);
	else if (format == WPERF)
		write_wperf(json, profile, top);
	else if (format == TRACE)
		return write_trace(json, profile, timeline);
	else
		return write_cpuprofile(json, profile, timeline, format == CPUPROFILE_LEGACY);
	return 0;
}

static struct load what_to_load(enum format format, struct timeline *timeline)
{
	if (format >= TRACE)
		return (struct load){ STAGE_SRCANNOT, .unused = BREAKDOWNS, .needs_samples = true,
				      .on_sample = timeline_take, .context = timeline };
	if (format == REPORT)
		return (struct load){ STAGE_WRITER, .takes_diff = true };
	return (struct load){ STAGE_WRITER,
			      .unused = KIND(ROW_STACK) | (BREAKDOWNS & ~KIND(ROW_BYADDR)) };
}

static int run(struct strings paths, enum format format, uint64_t top, struct out *out)
{
	struct profile profile = { 0 };
	struct timeline timeline = { &profile, format == TRACE ? "a trace" : "a .cpuprofile" };
	const struct load load = what_to_load(format, &timeline);

	if (profile_load(&profile, paths, &load) < 0 ||
	    write_format(format, &(struct json){ out }, &profile, &timeline, top) < 0)
		return -1;
	buf_char(&out->buf, '\n');
	if (out_finish(out) < 0)
		return -1;
	if (format >= TRACE)
		oversize_check_trace(out, timeline.format);
	return 0;
}

int main(int argc, char **argv)
{
	unsigned format = ANNOTATE;
	uint64_t top = DEFAULT_TOP;
	const struct option_spec options[] = {
		{ "format", "annotate|report|wperf|trace|cpuprofile|cpuprofile-legacy",
		  "the layout (default annotate)", OPTION_CHOICE, &format },
		{ "top", "N", "list N functions for each event under sampling (default 50)",
		  OPTION_COUNT, &top },
		{ 0 },
	};
	const struct tool tool = { "tojson",
				   "[STREAM]",
				   "Write an annotated stream as JSON.",
				   "periodagg run.tsv | tojson --format report | jq '.byline[0]'",
				   NULL,
				   options };
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();

	return cli_status(run(paths, format, top, &out));
}
