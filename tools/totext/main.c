/* totext: the report for a terminal or a pager. */
#include "common/cli.h"
#include "common/load.h"
#include "report.h"

enum { DEFAULT_TOP = 10 };

static int run(struct report *report, struct strings paths)
{
	const struct load load = { STAGE_WRITER, .unused = KIND(ROW_BYADDR) | KIND(ROW_BYSPOT) };
	struct profile profile = { 0 };
	int rc = profile_load(&profile, paths, &load);

	if (rc == 0) {
		report->profile = &profile;
		report_index(report);
		write_summary(report);
		if (profile.insns.len)
			write_assembly(report);
		else
			write_listings(report);
		rc = out_finish(&report->screen.out);
	}
	profile_release(&profile);
	return rc;
}

int main(int argc, char **argv)
{
	struct report report = { .top = DEFAULT_TOP };
	unsigned color = COLOR_AUTO;
	const struct option_spec options[] = {
		{ "top", "N", "list N functions and lines (default 10)", OPTION_COUNT,
		  &report.top },
		{ "whole", NULL, "show every line of a long function", OPTION_FLAG, &report.whole },
		{ "color", "auto|always|never", "when to use colour; alone it means always",
		  OPTION_CHOICE, &color },
		{ 0 },
	};
	const struct tool tool = { "totext",
				   "[STREAM]",
				   "Write an annotated stream as a report for a terminal.",
				   "periodagg run.tsv | srcannot | totext --color=always | less -R",
				   STAGE_WRITER,
				   options };
	struct strings paths;
	int rc;

	/* As in grep and ls, --color needs no value. */
	for (int i = 1; i < argc; i++)
		if (name_is(argv[i], "--color") &&
		    (i + 1 == argc ||
		     !strstr("|auto|always|never|", name_printf("|%s|", argv[i + 1]))))
			argv[i] = "--color=always";
	paths = cli_parse(&tool, argc, argv);
	report.screen = screen_open(color);
	rc = run(&report, paths);
	report_release(&report);
	return cli_status(rc);
}
