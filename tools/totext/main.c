/* totext: the report for a terminal or a pager. */
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "excerpts.h"
#include "summary.h"

/* Under a focus the source comes first: the user has already chosen where to look. */
static void write_profile(struct report *report)
{
	const struct profile *profile = report->profile;

	write_overview(report);
	if (profile->foci.len) {
		write_notes(report);
		write_zoom(report);
	} else {
		write_rankings(report, true);
	}
	if (profile->insns.len)
		write_assembly(report);
	if (profile->foci.len)
		write_rankings(report, false);
	else if (!profile->insns.len)
		write_excerpts(report);
}

static int run(struct report *report, struct strings paths)
{
	const struct load load = { STAGE_WRITER, .unused = STACKS, .takes_diff = true };
	struct profile profile = { 0 };
	int rc = profile_load(&profile, paths, &load);

	if (rc == 0) {
		report->profile = &profile;
		report_index(report);
		(profile.diffall.len ? write_changes : write_profile)(report);
		rc = out_finish(&report->screen.out);
	}
	profile_release(&profile);
	return rc;
}

int main(int argc, char **argv)
{
	struct report report = { .percent = PERCENT_BY_FOCUS };
	unsigned color = COLOR_AUTO;
	const struct option_spec options[] = {
		{ "top", "N", "list N lines and functions, not just those that matter",
		  OPTION_COUNT, &report.top },
		{ "whole", NULL, "show the hottest functions whole, however long", OPTION_FLAG,
		  &report.whole },
		{ "percent", "local|global",
		  "shares of the function or of the whole; local under --focus", OPTION_CHOICE,
		  &report.percent },
		{ "interleave", NULL, "put source among the instructions, not beside them",
		  OPTION_FLAG, &report.interleave },
		{ "color", "auto|always|never", "when to use colour; alone it means always",
		  OPTION_CHOICE, &color },
		{ 0 },
	};
	const struct tool tool = { "totext",
				   "[STREAM]",
				   "Write an annotated stream as a report for a terminal.",
				   "periodagg run.tsv | srcannot | totext --color=always | less -R",
				   NULL,
				   options };
	struct strings paths;
	int rc;

	/* As in grep and ls, --color needs no value. */
	for (int i = 1; i < argc; i++)
		if (text_is(argv[i], "--color") &&
		    (i + 1 == argc ||
		     !strstr("|auto|always|never|", intern_printf("|%s|", argv[i + 1]))))
			argv[i] = "--color=always";
	paths = cli_parse(&tool, argc, argv);
	report.screen = screen_open(color);
	rc = run(&report, paths);
	report_release(&report);
	return cli_status(rc);
}
