/* The table of options: what each takes, what it means for the pipeline, and who gets it. */
#pragma once

#include "common/io/cli.h"
#include "stages.h"

#define DEFAULT_RUNS "5"
#define SAMPLERS (TO(STACKSAMPLE) | TO(PERF))

struct option_row {
	struct option_spec spec; /* its target is not used */
	const char *heading;     /* in --help, of the group that starts here */
	unsigned programs;       /* those that get it; none if it is for hotlines itself */
	unsigned traits;
	const char *spelling; /* what perf calls it, if that differs */
	const char *preset;   /* the value that perf gets when it is not given */
	const char *alone;    /* the value when it is given without one */
	const char *needs;    /* another option, without which it is wrong usage */
	bool last_counts;     /* a repeat replaces it, and an empty value withdraws it */
	/* For a value of no common type. Returns NULL, or what the value should have been. */
	const char *(*check)(struct str value);
};

/* Ends with a zeroed one. */
extern const struct option_row option_rows[];

_Noreturn void options_print_help(void);

static inline bool option_is_for_samplers(const struct option_row *row)
{
	return row->programs && !(row->programs & ~SAMPLERS);
}
