/* The figures of a diff's rows: the change in a cost, its interval and its verdict. */
#pragma once

#include "own_pairs.h"

/* Cost rows of one kind, to be compared. Either may be NULL. */
struct compared {
	enum row_kind kind;
	const struct cost *old, *new;
};

/* Judges the whole of the gathered event. Call it before the others. */
struct diffall measure_whole(struct diff *diff, const struct own_pairs *pairs);
struct change measure_self(const struct diff *diff, struct compared rows);
struct change measure_total(const struct diff *diff, struct compared rows);
struct change measure_call(const struct diff *diff, const struct call_pair *call);
