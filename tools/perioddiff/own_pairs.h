/* The user's own lines of two sides, paired, each with the library calls that make up its cost. */
#pragma once

#include "diff.h"

/* The byvia rows that a figure sums. */
NAMED_VEC(via_rows, const struct byvia *);

struct call_pair {
	const char *callee; /* as shown */
	struct via_rows old, new;
};

struct own_pair {
	const struct byline *old, *new; /* byown rows; NULL where that side has no sample */
	enum pairing pairing;           /* PAIRING_NONE where there is no text to go by */
	const char *file;            /* the new side's if it has the line; NULL for no own line */
	const char *text, *old_text; /* trimmed, or NULL; old_text only if it was edited */
	uint64_t old_line, new_line; /* NONE where that side lacks the line */
	const struct byfunc *holder; /* the costliest function with the line, or NULL */
	VEC(struct call_pair) calls;
};

NAMED_VEC(own_pairs, struct own_pair);

/*
 * Every byown row of the gathered event is in exactly one pair, so their self costs sum to the
 * totals. Functions must have been matched, and their lines aligned.
 */
struct own_pairs own_pairs_gather(const struct diff *diff);
