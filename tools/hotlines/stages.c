#include "stages.h"

#include "common/proc/program.h"

static const char *const names[] = {
	[PERF] = "perf",
	[SHELL] = "sh",
	[STACKSAMPLE] = "stacksample",
	[HEAPSAMPLE] = "heapsample",
	[RUNTIMESAMPLE] = "runtimesample",
	[PERF_DUMP2TSV] = "perf-dump2tsv",
	[JSPROF2TSV] = "jsprof2tsv",
	[PROF2TSV] = "prof2tsv",
	[ADDRCOLLECT] = "addrcollect",
	[SYMBATCH] = "symbatch",
	[WAITCHAIN] = "waitchain",
	[PERIODAGG] = "periodagg",
	[SRCANNOT] = "srcannot",
	[ASMANNOT] = "asmannot",
	[LOOPANNOT] = "loopannot",
	[OPTANNOT] = "optannot",
	[PERIODDIFF] = "perioddiff",
	[TOTEXT] = "totext",
	[TOTUI] = "totui",
	[TOHTML] = "tohtml",
	[TOJSON] = "tojson",
	[TOPROF] = "toprof",
};

const struct format formats[] = {
	{ "text", TOTEXT, NEEDS_SOURCE | FOR_TERMINAL },
	{ "quickfix", TOTEXT, NEEDS_SOURCE | SUMMARIZES, .is_named = true },
	{ "markdown", TOTEXT, NEEDS_SOURCE | SUMMARIZES, .is_named = true },
	{ "table", TOTEXT, NEEDS_SOURCE | SUMMARIZES, .is_named = true },
	{ "tsv", NO_PROGRAM, NEEDS_SOURCE | NEEDS_SAMPLES },
	{ "html", TOHTML, NEEDS_SOURCE | NEEDS_ASSEMBLY | NEEDS_LOOPS | NEEDS_SAMPLES },
	{ "annotate", TOJSON, NEEDS_SOURCE, .is_named = true, .of_diff = "report" },
	{ "report", TOJSON, NEEDS_SOURCE, .is_named = true },
	{ "wperf", TOJSON, .is_named = true },
	{ "trace", TOJSON, NEEDS_SAMPLES, .is_named = true },
	{ "cpuprofile", TOJSON, NEEDS_SAMPLES, .is_named = true },
	{ "cpuprofile-legacy", TOJSON, NEEDS_SAMPLES, .is_named = true },
	{ "folded", TOPROF, .is_named = true },
	{ "callgrind", TOPROF, .is_named = true },
	{ "pprof", TOPROF, .is_named = true },
	{ "go-cpu", TOPROF, .is_named = true },
	{ "systrace", TOPROF, NEEDS_SAMPLES, .is_named = true },
	{ 0 },
};

const struct format browsing = { "--browse", TOTUI, NEEDS_SOURCE | BROWSES };

static const struct implied {
	unsigned programs, with_all, with_none;
	const char *argument;
} implied[] = {
	{ TO(PERF_DUMP2TSV) | TO(ADDRCOLLECT), FOLDS, 0, "--fold" },
	{ TO(PERF_DUMP2TSV), MERGES, 0, "--may-be-empty" },
	{ TO(SRCANNOT), DIFFS, 0, "--as-built" },
	{ TO(PERIODDIFF), ALTERNATES, 0, "--paired" },
	{ TO(PERIODDIFF), RUNS_UNTIL_CLEAR, 0, "--sequential" },
	{ TO(SYMBATCH), CONFINES_SOURCES, 0, "--only-given-text" },
	/* Code that one run lacks may be just what the user wants left out of the other. */
	{ TO(PERIODAGG), DIFFS | EXCLUDES, 0, "--if-sampled" },
	{ TO(ASMANNOT), FOR_TERMINAL, PICKS_FUNCTIONS | LIMITS_ROWS | NEEDS_LOOPS, "--top=3" },
	/* No other function can hold a loop with 1%. */
	{ TO(ASMANNOT), NEEDS_LOOPS, PICKS_FUNCTIONS, "--top=100" },
	/* A page's reader follows calls down to those functions. */
	{ TO(ASMANNOT), NEEDS_LOOPS | NEEDS_SAMPLES, PICKS_FUNCTIONS, "--paths=1" },
	{ TO(TOTEXT), FOR_TERMINAL | NEEDS_LOOPS | NEEDS_ASSEMBLY, 0, "--asm" },
};

const struct format *format_named(const char *name)
{
	for (const struct format *format = formats; format->name; format++)
		if (text_is(name, format->name))
			return format;
	return NULL;
}

const char *program_name(enum program program)
{
	return names[program];
}

const char *program_path(enum program program)
{
	if (program == PERF || program == SHELL)
		return program_find(names[program]);
	return program_beside_us(names[program]);
}

void program_add_implied(enum program program, unsigned traits, struct strings *argv)
{
	for (const struct implied *rule = implied; rule < implied + COUNT_OF(implied); rule++)
		if ((rule->programs & TO(program)) && (traits & rule->with_all) == rule->with_all &&
		    !(traits & rule->with_none))
			vec_add(argv, rule->argument);
}
