/* totext: the report for a terminal, an editor or a pull request. */
#include "assembly.h"
#include "common/base/msg.h"
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "common/text/loop_table.h"
#include "common/text/summary.h"
#include "excerpts.h"
#include "markdown.h"
#include "paths.h"
#include "quickfix.h"
#include "timeline.h"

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

static void write_loops(struct report *report)
{
	write_overview(report);
	vec_each_ptr(total, &report->profile->totals)
		write_loop_table(report, total);
	write_notes(report);
	if (report->profile->foci.len)
		write_zoom(report);
	if (report->with_asm && report->loops.listed)
		write_assembly(report);
	write_loop_hint(report);
}

/* In the order of --format's choices. */
static const struct format {
	const char *name;
	void (*write_profile)(struct report *report);
	void (*write_loops)(struct report *report);
	void (*write_diff)(struct report *report);
	void (*write_callers)(struct report *report, const struct callers_query *query);
} formats[] = {
	{ "text", write_profile, write_loops, write_changes },
	{ "quickfix", write_quickfix, write_quickfix_loops, write_quickfix_changes,
	  write_quickfix_callers },
	{ "markdown", write_markdown, write_markdown_loops, write_markdown_changes,
	  write_markdown_callers },
};

static void write_report(struct report *report, const struct format *format)
{
	bool is_diff = report->profile->diffall.len;

	if (is_diff && report->of_loops)
		msg_warn("--loops is ignored: a diff has no loops; ask it of each side");
	(is_diff            ? format->write_diff
	 : report->of_loops ? format->write_loops
			    : format->write_profile)(report);
}

static int check_stacks(const struct profile *profile, const struct paths_wanted *wanted)
{
	if (profile_can_have_stacks(profile) ||
	    !(wanted->tree || (wanted->callers && !profile->has_arcs)))
		return 0;
	return msg_error("--%s needs call stacks%s, and a callgrind or cachegrind profile has no "
			 "stacks; record with perf: hotlines -- COMMAND",
			 wanted->tree ? "tree" : "callers",
			 wanted->tree ? "" : " or trusted costs of calls for the whole run");
}

static int run(struct report *report, const struct format *format, struct strings paths,
	       const struct paths_wanted *wanted, bool timeline)
{
	bool needs_stacks = wanted->callers || wanted->tree || timeline;
	struct profile profile = { 0 };
	struct history history = { &profile };
	const struct load load = { STAGE_WRITER, .unused = needs_stacks ? KIND(ROW_BYADDR) : STACKS,
				   .takes_diff = true, .on_sample = timeline ? history_take : NULL,
				   .context = &history };
	int rc = profile_load(&profile, paths, &load);

	if (rc == 0)
		rc = check_stacks(&profile, wanted);
	if (rc == 0) {
		report->profile = &profile;
		report_index(report);
		if (timeline)
			rc = write_timeline(report, &history);
		else if (needs_stacks)
			rc = write_paths(report, wanted);
		else
			write_report(report, format);
	}
	if (rc == 0)
		rc = out_finish(&report->screen.out);
	history_release(&history);
	profile_release(&profile);
	return rc;
}

int main(int argc, char **argv)
{
	struct report report = { .percent = PERCENT_BY_FOCUS };
	unsigned color = COLOR_AUTO, format = 0;
	struct paths_wanted wanted = { 0 };
	bool timeline = false;
	const struct option_spec options[] = {
		{ "format", "text|quickfix|markdown",
		  "for a terminal (the default), an editor or a pull request", OPTION_CHOICE,
		  &format },
		{ "link-prefix", "URL", "in Markdown, link places to the repository at URL",
		  OPTION_TEXT, &report.link_prefix },
		{ "callers", "FUNCTION", "list your lines from which this function is reached",
		  OPTION_TEXT, &wanted.callers },
		{ "tree", NULL, "show the call tree, from the root or the focus", OPTION_FLAG,
		  &wanted.tree },
		{ "timeline", NULL, "draw the threads over time, and name the phases", OPTION_FLAG,
		  &timeline },
		{ "loops", NULL, "list the hottest loops, with the compiler's reasons", OPTION_FLAG,
		  &report.of_loops },
		{ "asm", NULL, "with --loops, show their instructions too", OPTION_FLAG,
		  &report.with_asm },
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
				   "Write an annotated stream as a report for people to read.",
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
	if (report.link_prefix && formats[format].write_profile != write_markdown)
		msg_warn("--link-prefix is ignored: it needs --format markdown; leave it out");
	if (format && wanted.tree)
		cli_usage_error("--tree cannot be written as %s", formats[format].name);
	if (format && timeline)
		cli_usage_error("--timeline cannot be written as %s", formats[format].name);
	if (timeline && (wanted.callers || wanted.tree))
		cli_usage_error("--timeline is a report of its own; leave out --%s",
				wanted.tree ? "tree" : "callers");
	if (report.of_loops && (timeline || wanted.callers || wanted.tree))
		cli_usage_error("--loops is a report of its own; leave out --%s",
				timeline      ? "timeline"
				: wanted.tree ? "tree"
					      : "callers");
	if (report.with_asm && (!report.of_loops || format))
		msg_warn("--asm is ignored: it needs --loops and --format text; leave it out");
	wanted.write_callers = formats[format].write_callers;
	report.screen = screen_open(color);
	/* What a program reads is neither cut nor coloured. */
	if (format) {
		report.screen.width = 0;
		report.screen.color = false;
	}
	rc = run(&report, &formats[format], paths, &wanted, timeline);
	report_release(&report);
	return cli_status(rc);
}
