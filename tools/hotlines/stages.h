/* The programs that hotlines runs, and the formats that they write. */
#pragma once

#include "common/base/intern.h"

enum program {
	NO_PROGRAM,
	PERF,
	SHELL,
	STACKSAMPLE,
	HEAPSAMPLE,
	RUNTIMESAMPLE,
	PERF_DUMP2TSV,
	JSPROF2TSV,
	PROF2TSV,
	ADDRCOLLECT,
	SYMBATCH,
	WAITCHAIN,
	PERIODAGG,
	SRCANNOT,
	ASMANNOT,
	LOOPANNOT,
	OPTANNOT,
	PERIODDIFF,
	TOTEXT,
	TOTUI,
	TOHTML,
	TOJSON,
	TOPROF,
};

/* For a set of programs. */
#define TO(program) (1U << (program))

/* What an option or a format asks of the pipeline as a whole. */
enum trait {
	NEEDS_SOURCE = 1 << 0,
	NEEDS_ASSEMBLY = 1 << 1,
	NEEDS_SAMPLES = 1 << 2, /* single ones, with their times */
	FOLDS = 1 << 3,
	SELECTS = 1 << 4,
	EXCLUDES = 1 << 5,
	NAMES_SOURCES = 1 << 6,
	CONFINES_SOURCES = 1 << 7,
	PICKS_FUNCTIONS = 1 << 8,
	LIMITS_ROWS = 1 << 9,
	DIFFS = 1 << 10,
	GATES = 1 << 11,
	FOR_TERMINAL = 1 << 12,
	SUMMARIZES = 1 << 13, /* the first screen alone, without listings */
	COUNTS_WAITS = 1 << 14,
	NEEDS_LOOPS = 1 << 15,
	NEEDS_REMARKS = 1 << 16,
	COUNTS_EXACTLY = 1 << 17,
	BROWSES = 1 << 18,
	MERGES = 1 << 19,     /* runs or files, of which one may have no samples */
	ALTERNATES = 1 << 20, /* the sides of a diff take turns */
	RUNS_UNTIL_CLEAR = 1 << 21,
	NEEDS_PERF = 1 << 22,
	SAMPLES_HEAP = 1 << 23,
	FOLLOWS_WAKES = 1 << 24,
};

struct format {
	const char *name;
	enum program writer;
	unsigned traits;
	bool is_named;       /* the writer has several formats, and takes this name as --format */
	const char *of_diff; /* the format that stands in for it under --diff */
};

/* The first is the default. Ends with a zeroed one. */
extern const struct format formats[];
/* What stands in for a format under --browse. */
extern const struct format browsing;

/* NULL if there is none. */
const struct format *format_named(const char *name);
const char *program_name(enum program program);
/* Our tools are those beside hotlines, whatever is on PATH. NULL if perf is not installed. */
const char *program_path(enum program program);
/* Adds the arguments that a program needs in a pipeline with these traits. */
void program_add_implied(enum program program, unsigned traits, struct strings *argv);
