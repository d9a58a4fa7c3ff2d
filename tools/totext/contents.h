/* Which views make up each kind of report, and in what order. */
#pragma once

#include "formats.h"

/* What the options ask for. */
struct wanted {
	const char *callers; /* the function, or NULL */
	bool tree, hot_path, loops, with_asm, interleave;
};

/* The option that needs the stacks, without its dashes; NULL if the cost rows will do. */
const char *wanted_stacks(const struct wanted *wanted);
/* Returns 0, or -1 after a message and before any output. */
int write_report(struct output *output, const struct format *format, const struct wanted *wanted);
