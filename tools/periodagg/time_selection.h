/* --time: which pieces of a sample it keeps, and what to say when that is all or nothing. */
#pragma once

#include "common/cost/time_range.h"

struct time_selection {
	VEC(struct time_option) options;
	VEC(struct time_range) ranges; /* in order, and apart; empty until resolved */
	struct time_extent seen;       /* of all samples */
	bool needs_origin; /* so no sample can be judged until the last one has been read */
	bool kept_any, dropped_any;
};

/* Exits on a value that makes no sense. */
void time_selection_add(struct time_selection *times, const char *value);
/* Shows it each sample, selected or not. Returns 0, or -1 after a message. */
int time_selection_see(struct time_selection *times, const struct profile *profile,
		       const struct row *row, const struct sample *sample,
		       const struct stack *stack);
/* Turns the options into ranges. Returns 0, or -1 after a message. */
int time_selection_resolve(struct time_selection *times, const struct profile *profile);
/*
 * Gives the next piece of a sample that the ranges keep; false when there is no more. `next`
 * starts at 0. Without --time, the one piece is the sample.
 */
bool time_selection_cut(struct time_selection *times, const struct profile *profile,
			const struct sample *sample, const struct stack *stack, size_t *next,
			struct sample *piece);
/* "the recording spans ..."; interned. */
const char *time_selection_describe(const struct time_selection *times,
				    const struct profile *profile);
/* Warns of a --time that dropped nothing, and writes the origin that a slice must remember. */
void time_selection_finish(const struct time_selection *times, const struct profile *profile,
			   struct out *out);
/* Whether any option that was given selects among the samples. */
bool may_drop_samples(const struct profile *profile);
