/* periodagg: select samples, and add cost by DSO, file, function, line, call and address. */
#include "aggregate.h"

int main(int argc, char **argv)
{
	struct aggregate aggregate = { 0 };
	struct given_options *given = &aggregate.selection.given;
	const struct option_spec options[] = {
		{ "event", "NAME", "keep the samples of this event", OPTION_ORDERED, given },
		{ "pid", "PID", "keep the samples of this process", OPTION_ORDERED, given },
		{ "tid", "TID", "keep the samples of this thread", OPTION_ORDERED, given },
		{ "comm", "NAME", "keep the samples of threads with this name", OPTION_ORDERED,
		  given },
		{ "label", "KEY=VALUE", "keep the samples with this pprof label", OPTION_ORDERED,
		  given },
		{ "dso", "PATH",
		  "keep the samples that pass through this DSO, and break only it down",
		  OPTION_ORDERED, given },
		{ "time", "FROM,TO",
		  "keep this span: +2s,+5s from the first sample, or by the clock", OPTION_ORDERED,
		  given },
		{ "focus", "FUNCTION|FILE:LINE",
		  "keep the samples that pass through here; repeat it for a path", OPTION_ORDERED,
		  given },
		{ "callee", "FUNCTION",
		  "after a --focus: keep only its direct calls of this function", OPTION_ORDERED,
		  given },
		{ "exclude", "FUNCTION|FILE:LINE", "drop the samples that pass through here",
		  OPTION_ORDERED, given },
		{ "if-sampled", NULL, "an --exclude that names nothing is only a warning",
		  OPTION_FLAG, &aggregate.if_sampled },
		{ "no-inline", NULL, "charge inlined code to the line that it was inlined at",
		  OPTION_ORDERED, given },
		{ "own", "PREFIX", "your own source files are those that start so", OPTION_ORDERED,
		  given },
		{ "library", "PREFIX", "source files that start so are not your own",
		  OPTION_ORDERED, given },
		{ "source-dir", "DIR", "a root of your source tree, wherever main is",
		  OPTION_FOLDERS, &aggregate.profile.source_dirs },
		{ "stalls", NULL, "add the single waits and bursts of work that stand out",
		  OPTION_FLAG, &aggregate.wants_stalls },
		{ 0 },
	};
	const struct tool tool = {
		"periodagg",
		"[STREAM]",
		"Select samples, and add cost by DSO, file, function, line, call and address.",
		"periodagg --event cycles run.tsv | grep ^byline | sort -k3,3nr | head",
		schema_describe(STAGE_PERIODAGG),
		options
	};
	struct stream in = stream_over(cli_parse(&tool, argc, argv));
	int rc;

	selection_parse(&aggregate.selection);
	aggregate.out = out_to_stdout();
	rc = aggregate_run(&aggregate, &in);
	stream_close(&in);
	return cli_status(rc);
}
