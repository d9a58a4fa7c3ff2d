#include "options.h"

#include "common/io/out.h"

#define READERS (TO(PERF_DUMP2TSV) | TO(SYMBATCH))
#define WITH_HELPERS (TO(SYMBATCH) | TO(ASMANNOT))

enum { HELP_WIDTH = 60 };

static bool is_digits(struct str text)
{
	while (text.len && is_digit(text.at[0]))
		text = str_from(text, 1);
	return !text.len;
}

static const char *check_duration(struct str value)
{
	bool ends_in_digit = is_digit(value.at[value.len - 1]);
	struct str whole = str_cut(&value, '.');

	return ends_in_digit && is_digits(whole) && is_digits(value) ? NULL : "a number of seconds";
}

static const char *check_pids(struct str value)
{
	bool valid = !str_ends(value, ",");
	uint64_t pid;

	while (valid && value.len)
		valid = str_to_dec(str_cut(&value, ','), &pid);
	return valid ? NULL : "a process id";
}

/* clang-format off */
const struct option_row option_rows[] = {
	{ { "browse", NULL, "move through the report in the terminal" }, .heading = "Find the line" },
	{ { "html", "FILE", "write one page that needs no server", OPTION_TEXT }, .last_counts = true },
	{ { "focus", "FUNCTION|FILE:LINE", "keep the samples that pass through here", OPTION_LIST },
	  .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "callee", "FUNCTION", "after a --focus: keep only its direct calls of this", OPTION_LIST },
	  .programs = TO(PERIODAGG), .traits = SELECTS, .needs = "focus" },
	{ { "callers", "FUNCTION", "list your lines from which this function is reached", OPTION_TEXT },
	  .programs = TO(TOTEXT), .last_counts = true },
	{ { "hot-path", NULL, "follow your costliest lines from the top down" }, .programs = TO(TOTEXT) },
	{ { "tree", NULL, "show the call tree, from the root or the focus" }, .programs = TO(TOTEXT) },
	{ { "top", "N", "list N functions and lines", OPTION_COUNT },
	  .programs = TO(ASMANNOT) | TO(TOTEXT) | TO(TOJSON), .traits = LIMITS_ROWS, .last_counts = true },
	{ { "whole", NULL, "show every line, not only those near the cost" }, .programs = TO(SRCANNOT) | TO(TOTEXT) },
	{ { "own", "PREFIX", "your own source files are those that start so", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "library", "PREFIX", "source files that start so are not your own", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "no-inline", NULL, "charge inlined code to the line that calls it" }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "percent", "local|global", "shares of the function or of the whole", OPTION_CHOICE }, .programs = TO(TOTEXT) },

	{ { "asm", NULL, "show the instructions of the hottest functions" },
	  .heading = "See why it is slow", .traits = NEEDS_ASSEMBLY },
	{ { "function", "NAME", "show the instructions of this function", OPTION_LIST },
	  .programs = TO(ASMANNOT), .traits = NEEDS_ASSEMBLY | PICKS_FUNCTIONS },
	{ { "intel", NULL, "Intel syntax on x86" }, .programs = TO(ASMANNOT) | TO(TOTUI), .traits = NEEDS_ASSEMBLY },
	{ { "interleave", NULL, "put source among the instructions, not beside them" },
	  .programs = TO(TOTEXT), .traits = NEEDS_ASSEMBLY },
	{ { "loops", NULL, "list the hottest loops, and what they are made of" }, .programs = TO(TOTEXT), .traits = NEEDS_LOOPS },
	{ { "remarks", "PATH", "add the compiler's remarks from a log, YAML or folder", OPTION_LIST },
	  .programs = TO(OPTANNOT), .traits = NEEDS_REMARKS },
	{ { "timeline", NULL, "draw the threads over time, and name the phases" }, .programs = TO(TOTEXT), .traits = NEEDS_SAMPLES },

	{ { "memory", NULL, "record who holds the peak, who allocates and who leaks" },
	  .heading = "Find the memory", .traits = SAMPLES_HEAP },

	{ { "wall", NULL, "record where threads wait too, and for whom" },
	  .heading = "Find the waits", .programs = TO(STACKSAMPLE) | TO(PERF_DUMP2TSV), .traits = COUNTS_WAITS },
	{ { "critical", NULL, "as --wall, and lead with the lines that delay the end" },
	  .programs = TO(WAITCHAIN), .traits = COUNTS_WAITS | FOLLOWS_WAKES | NEEDS_SAMPLES },
	{ { "stalls", NULL, "as --wall, and list single long waits and bursts" },
	  .programs = TO(PERIODAGG), .traits = COUNTS_WAITS | FOLLOWS_WAKES | NEEDS_SAMPLES },

	{ { "compare", "OLD NEW", "record two shell commands in turn, and compare them", OPTION_TEXT },
	  .heading = "Check the change", .traits = DIFFS | MERGES | ALTERNATES },
	{ { "diff", "OLD", "show the change from OLD to the input", OPTION_TEXT }, .traits = DIFFS, .last_counts = true },
	{ { "runs", "N", "record N times (alone, " DEFAULT_RUNS "); or each input is one run", OPTION_COUNT },
	  .traits = MERGES, .alone = DEFAULT_RUNS, .last_counts = true },
	{ { "by", "period|share", "compare equal work (the default) or equal time", OPTION_CHOICE },
	  .programs = TO(PERIODDIFF), .needs = "diff" },

	{ { "fail-slower", "PERCENT", "exit 3 if the whole got slower by more, beyond noise", OPTION_TEXT },
	  .heading = "Guard it in CI", .programs = TO(PERIODDIFF), .traits = GATES, .needs = "diff" },
	{ { "fail-larger", "PERCENT", "exit 3 if peak memory grew by more, beyond noise", OPTION_TEXT },
	  .programs = TO(PERIODDIFF), .traits = GATES, .needs = "diff" },
	{ { "fail-over", "PERCENT", "exit 1 if the total or a function grew by more", OPTION_TEXT },
	  .programs = TO(PERIODDIFF), .traits = GATES, .needs = "diff" },
	{ { "count", NULL, "count every instruction with valgrind; do not sample" }, .traits = COUNTS_EXACTLY },
	{ { "link-prefix", "URL", "in Markdown, link places to the repository at URL", OPTION_TEXT },
	  .programs = TO(TOTEXT), .last_counts = true },

	{ { "attach", "PID", "record a running process and its children until Ctrl-C", OPTION_TEXT },
	  .heading = "Record", .programs = SAMPLERS, .spelling = "-p", .last_counts = true, .check = check_pids },
	{ { "for", "SECONDS", "end --attach, or the runs of --compare, after this", OPTION_TEXT },
	  .last_counts = true, .check = check_duration },
	{ { "data", "FILE", "keep the recording in FILE (usually perf.data)", OPTION_TEXT }, .last_counts = true },
	{ { "freq", "HZ", "take this many samples a second (usually 999)", OPTION_COUNT },
	  .programs = SAMPLERS, .spelling = "-F", .preset = "999", .last_counts = true },
	{ { "native", NULL, "record Node, Python or the JVM itself, not your code" } },
	{ { "sampler", "events|ptrace", "the source of samples (default: the best allowed)", OPTION_CHOICE },
	  .programs = TO(STACKSAMPLE), .last_counts = true },
	/* Copied stacks, since frame pointers lose callers inside a distribution's libraries. */
	{ { "call-graph", "MODE", "record with perf, by fp, lbr or dwarf,BYTES", OPTION_TEXT },
	  .programs = TO(PERF), .traits = NEEDS_PERF, .preset = "dwarf,16384", .last_counts = true },
	{ { "record-event", "NAME", "record this event with perf; may be repeated", OPTION_LIST },
	  .programs = TO(PERF), .traits = NEEDS_PERF, .spelling = "-e" },

	{ { "event", "NAME", "keep the samples of this event", OPTION_LIST },
	  .heading = "Keep some of the samples", .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "time", "FROM,TO", "keep this span of time, such as +2s,+5s", OPTION_LIST },
	  .programs = TO(PERIODAGG), .traits = SELECTS | NEEDS_SAMPLES },
	{ { "pid", "PID", "keep the samples of this process", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "tid", "TID", "keep the samples of this thread", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "comm", "NAME", "keep the samples of threads with this name", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "label", "KEY=VALUE", "keep the samples with this pprof label", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "dso", "PATH", "keep the samples that pass through this DSO", OPTION_LIST }, .programs = TO(PERIODAGG), .traits = SELECTS },
	{ { "exclude", "FUNCTION|FILE:LINE", "drop the samples that pass through here", OPTION_LIST },
	  .programs = TO(PERIODAGG), .traits = SELECTS | EXCLUDES },

	{ { "source-dir", "DIR", "a root of the source tree", OPTION_FOLDERS },
	  .heading = "When lines are missing", .programs = TO(PERIODAGG) | TO(SRCANNOT), .traits = NAMES_SOURCES },
	{ { "path-map", "FROM=TO", "what was compiled below FROM is now below TO", OPTION_LIST },
	  .programs = TO(SRCANNOT), .traits = NAMES_SOURCES },
	{ { "only-source-dirs", NULL, "read no source outside those roots" },
	  .programs = TO(SRCANNOT), .traits = NAMES_SOURCES | CONFINES_SOURCES },
	{ { "sym-dir", "DIR", "look for binaries anywhere below DIR", OPTION_FOLDERS }, .programs = READERS },
	{ { "only-sym-dirs", NULL, "look for binaries nowhere else" }, .programs = READERS },
	{ { "symfs", "DIR", "the root of the recorded machine's files", OPTION_TEXT }, .programs = READERS },
	{ { "debuginfod", NULL, "download what is missing from DEBUGINFOD_URLS" }, .programs = READERS },
	{ { "perf-map", "FILE", "name JIT code from this perf-PID.map", OPTION_LIST }, .programs = TO(PERF_DUMP2TSV) },
	{ { "kallsyms", "FILE", "name kernel code from this copy of /proc/kallsyms", OPTION_TEXT }, .programs = TO(SYMBATCH) },
	{ { "source-map", "FILE", "the source map of the script of that name", OPTION_LIST }, .programs = TO(SYMBATCH) },

	{ { "format", "NAME", NULL, OPTION_TEXT },
	  .heading = "Write for other tools", .last_counts = true },
	{ { "json", NULL, "the same as --format annotate" } },
	{ { "fold", NULL, "sum repeated samples, dropping their times" }, .traits = FOLDS },

	{ { "dry-run", NULL, "print the pipeline instead of running it" }, .heading = "How it runs" },
	{ { "no-pager", NULL, "do not page the report" } },
	{ { "no-cache", NULL, "neither read nor write the cache of debug information" }, .programs = WITH_HELPERS | TO(SRCANNOT) | TO(TOTUI) },
	{ { "color", "auto|always|never", "when to use colour; alone it means always", OPTION_CHOICE },
	  .programs = TO(TOTEXT), .alone = "always", .last_counts = true },
	{ { "symbolizer", "PROG", "use this llvm-symbolizer or addr2line", OPTION_TEXT }, .programs = WITH_HELPERS | TO(TOTUI) },
	{ { "objdump", "PROG", "use this GNU objdump or llvm-objdump", OPTION_TEXT }, .programs = TO(ASMANNOT) | TO(TOTUI) },
	{ { "max-size", "SIZE", "give no lines for debug files larger than this", OPTION_SIZE }, .programs = TO(SYMBATCH) },
	{ { "timeout", "SECONDS", "give up on a helper that is silent this long", OPTION_SECONDS }, .programs = WITH_HELPERS },
	{ { "jobs", "N", "run at most N helpers at once", OPTION_COUNT, .letter = 'j' }, .programs = WITH_HELPERS },
	{ { "help", NULL, "print this text", .letter = 'h' } },
	{ { "version", NULL, "print the version" } },
	{ { 0 } },
};
/* clang-format on */

/* The completions read the choices from this wording. */
static const char *list_of_formats(void)
{
	struct buf list = { 0 };
	size_t line_start = 0;

	buf_printf(&list, "%s (default)", formats[0].name);
	for (const struct format *format = formats + 1; format->name; format++) {
		bool is_full = CLI_HELP_COLUMN + list.len - line_start > HELP_WIDTH;

		buf_text(&list, is_full ? ",\n" : ", ");
		if (is_full) {
			buf_repeat(&list, ' ', CLI_HELP_COLUMN);
			line_start = list.len;
		}
		buf_text(&list, format->name);
	}
	return intern_buf(&list);
}

void options_print_help(void)
{
	struct out out = out_to_stdout();

	buf_text(&out.buf,
		 "usage: hotlines [OPTION]... [RECORDING|STREAM]...\n"
		 "       hotlines [OPTION]... -- COMMAND [ARGUMENT]...\n"
		 "       hotlines [OPTION]... --compare 'OLD COMMAND' 'NEW COMMAND'\n"
		 "Report where the time went, by source line. The default input is perf.data;\n"
		 "- is standard input. Several inputs are merged. A COMMAND is recorded first.\n"
		 "\n"
		 "The jobs, by example:\n"
		 "  hotlines -- ./app                                   # find the line\n"
		 "  hotlines --loops --asm -- ./app                     # see why it is slow\n"
		 "  hotlines --memory -- ./app                          # find the memory\n"
		 "  hotlines --wall -- ./app                            # find the waits\n"
		 "  hotlines --compare old/app new/app                  # check the change\n"
		 "  hotlines --compare old/app new/app --fail-slower 5  # guard it in CI\n"
		 "Compile with -g. Node, Python and JVM programs need no preparation.\n");
	for (const struct option_row *row = option_rows; row->spec.name; row++) {
		struct option_spec spec = row->spec;

		if (row->heading)
			buf_printf(&out.buf, "\n%s:\n", row->heading);
		if (text_is(spec.name, "format"))
			spec.help = list_of_formats();
		cli_describe_option(&out.buf, &spec);
	}
	buf_text(&out.buf, "\nSee hotlines(1) for each option, and hotlines(7) for the figures.\n");
	exit(cli_status(out_finish(&out)));
}
