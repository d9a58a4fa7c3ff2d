/* tojson: an annotated stream as JSON. */
#include "common/cli.h"
#include "common/load.h"
#include "formats.h"

enum format { ANNOTATE, REPORT };

static int run(struct strings paths, enum format format, uint64_t top, struct out *out)
{
	const uint64_t only_in_report = KIND(ROW_BYFILE) | KIND(ROW_BYFUNC) | KIND(ROW_BYLINE) |
					KIND(ROW_BYSPOT) | KIND(ROW_BYOWN) | KIND(ROW_BYCALL);
	const struct load load = { STAGE_WRITER, .unused = format == REPORT ? 0 : only_in_report,
				   .takes_diff = format == REPORT };
	struct profile profile = { 0 };
	struct json json = { out };
	int rc = profile_load(&profile, paths, &load);

	if (rc == 0) {
		if (format == REPORT)
			write_report(&json, &profile);
		else
			write_annotate(&json, &profile, top);
		buf_char(&out->buf, '\n');
		rc = out_finish(out);
	}
	profile_release(&profile);
	return rc;
}

int main(int argc, char **argv)
{
	unsigned format = ANNOTATE;
	uint64_t top = DEFAULT_TOP;
	const struct option_spec options[] = {
		{ "format", "annotate|report", "the layout (default annotate)", OPTION_CHOICE,
		  &format },
		{ "top", "N", "list N functions for each event under sampling (default 50)",
		  OPTION_COUNT, &top },
		{ 0 },
	};
	const struct tool tool = { "tojson",
				   "[STREAM]",
				   "Write an annotated stream as JSON.",
				   "periodagg run.tsv | tojson --format report | jq '.byline[0]'",
				   STAGE_WRITER,
				   options };
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();
	int rc = run(paths, format, top, &out);

	out_release(&out);
	return cli_status(rc);
}
