/* totext: the report for a terminal, an editor, a pull request or awk. */
#include "chart.h"
#include "common/base/msg.h"
#include "common/cost/load.h"
#include "common/cost/memory.h"
#include "common/io/cli.h"
#include "common/text/layout.h"
#include "contents.h"
#include "heap_chart.h"

static void write_text(struct output *output, const struct document *document)
{
	layout_document(&output->screen, document);
}

/* In the order of --format's choices. */
static const struct format formats[] = {
	{ "text", write_text, .lists_source = true },
	{ "quickfix", write_quickfix, .is_one_list = true },
	{ "markdown", write_markdown },
	{ "table", write_table, .lists_source = true, .for_programs = true },
};

/* The chart of a heap needs no samples, and they have no times. */
static int take_for_chart(void *context, const struct row *row, const struct sample *sample,
			  const struct sample_refs *refs)
{
	const struct timeline *timeline = context;

	return profile_is_heap(timeline->profile) ? 0 : timeline_take(context, row, sample, refs);
}

static int write_timeline(struct screen *screen, const struct report *report,
			  struct timeline *timeline)
{
	if (profile_is_heap(report->profile) && !report->profile->diffall.len)
		return write_heap_chart(screen, report);
	return write_chart(screen, report, timeline);
}

static int run(struct output *output, struct report *report, const struct format *format,
	       struct strings paths, const struct wanted *wanted, bool is_chart)
{
	struct profile profile = { 0 };
	struct timeline timeline = { &profile, "--timeline" };
	const struct load load = { STAGE_WRITER,
				   .unused = wanted_stacks(wanted) || is_chart ? KIND(ROW_BYADDR)
									       : STACKS,
				   .takes_diff = true,
				   .for_people = true,
				   .on_sample = is_chart ? take_for_chart : NULL,
				   .context = &timeline };

	if (profile_load(&profile, paths, &load) < 0)
		return -1;
	report->profile = &profile;
	report_index(report);
	output->report = report;
	if ((is_chart ? write_timeline(&output->screen, report, &timeline)
		      : write_report(output, format, wanted)) < 0)
		return -1;
	return out_finish(&output->screen.out);
}

static void check_usage(const struct output *output, const struct format *format,
			const struct wanted *wanted, bool is_chart)
{
	if (output->link_prefix && format->write != write_markdown)
		msg_warn("--link-prefix is ignored: it needs --format markdown; leave it out");
	if (is_chart && format != formats)
		cli_usage_error("--timeline cannot be written as %s", format->name);
	if (is_chart && wanted_stacks(wanted))
		cli_usage_error("--timeline is a report of its own; leave out --%s",
				wanted_stacks(wanted));
	if (wanted->loops && (is_chart || wanted_stacks(wanted)))
		cli_usage_error("--loops is a report of its own; leave out --%s",
				is_chart ? "timeline" : wanted_stacks(wanted));
	if (wanted->with_asm && (!wanted->loops || format != formats))
		msg_warn("--asm is ignored: it needs --loops and --format text; leave it out");
}

int main(int argc, char **argv)
{
	struct report report = { .percent = PERCENT_BY_FOCUS };
	unsigned color = COLOR_AUTO, format = 0;
	struct output output = { 0 };
	struct wanted wanted = { 0 };
	bool timeline = false;
	const struct option_spec options[] = {
		{ "format", "text|quickfix|markdown|table",
		  "for a terminal (the default), an editor, a pull request or awk", OPTION_CHOICE,
		  &format },
		{ "link-prefix", "URL", "in Markdown, link places to the repository at URL",
		  OPTION_TEXT, &output.link_prefix },
		{ "callers", "FUNCTION", "list your lines from which this function is reached",
		  OPTION_TEXT, &wanted.callers },
		{ "hot-path", NULL, "follow your lines from the top down, while one has most cost",
		  OPTION_FLAG, &wanted.hot_path },
		{ "tree", NULL, "show the call tree, from the root or the focus", OPTION_FLAG,
		  &wanted.tree },
		{ "timeline", NULL, "draw the threads over time, and name the phases", OPTION_FLAG,
		  &timeline },
		{ "loops", NULL, "list the hottest loops, with the compiler's reasons", OPTION_FLAG,
		  &wanted.loops },
		{ "asm", NULL, "with --loops, show their instructions too", OPTION_FLAG,
		  &wanted.with_asm },
		{ "top", "N", "list N lines and functions, not just those that matter",
		  OPTION_COUNT, &report.top },
		{ "whole", NULL, "show the hottest functions whole, however long", OPTION_FLAG,
		  &report.whole },
		{ "percent", "local|global",
		  "shares of the function or of the whole; local under --focus", OPTION_CHOICE,
		  &report.percent },
		{ "interleave", NULL, "put source among the instructions, not beside them",
		  OPTION_FLAG, &wanted.interleave },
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

	/* As in grep and ls, --color needs no value. */
	for (int i = 1; i < argc; i++)
		if (text_is(argv[i], "--color") &&
		    (i + 1 == argc ||
		     !strstr("|auto|always|never|", intern_printf("|%s|", argv[i + 1]))))
			argv[i] = "--color=always";
	paths = cli_parse(&tool, argc, argv);
	check_usage(&output, &formats[format], &wanted, timeline);
	output.screen = screen_open(color);
	/* What a program reads is neither cut nor coloured. */
	if (format) {
		output.screen.width = 0;
		output.screen.color = false;
	}
	return cli_status(run(&output, &report, &formats[format], paths, &wanted, timeline));
}
