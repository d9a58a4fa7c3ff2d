/*
 * The cost rules of hotlines(7), for anything that has a cost: a line, a function, an instruction.
 * A sample counts once for each, as self, as inlined or only towards the total.
 */
#pragma once

#include "common/stream/rows.h"

/* Where a frame stands in its stack. */
enum position {
	AT_SELF,    /* the innermost level of the sampled instruction */
	AT_INLINED, /* a level that this was inlined into */
	AT_CALLER,
};

/* Zeroed, it is empty. */
struct sum {
	struct amount self, inlined, total;
	uint32_t stamp; /* of the stack that was counted last */
};

/*
 * Counts self and inlined alone, for a caller that finds the totals another way. Give each stack
 * a new `stamp`, from 1, and its frames innermost first: only the first that stands for the sum
 * counts. False if this one did not.
 */
static inline bool sum_count_leaf(struct sum *sum, uint32_t stamp, enum position position,
				  struct amount amount)
{
	if (sum->stamp == stamp)
		return false;
	sum->stamp = stamp;
	if (position != AT_CALLER)
		amount_add(position == AT_SELF ? &sum->self : &sum->inlined, amount);
	return true;
}

/* The same, with the total. */
static inline void sum_count(struct sum *sum, uint32_t stamp, enum position position,
			     struct amount amount)
{
	if (sum_count_leaf(sum, stamp, position, amount))
		amount_add(&sum->total, amount);
}

static inline struct cost sum_cost(const struct sum *sum, const struct event *event)
{
	return (struct cost){ event, sum->self, sum->inlined, sum->total };
}

/* Takes the rows that a question yields: periodagg writes them, and a browser keeps them. */
struct row_sink {
	void (*put)(void *context, enum row_kind kind, const void *record);
	void *context;
};

static inline void sink_put(struct row_sink sink, enum row_kind kind, const void *record)
{
	sink.put(sink.context, kind, record);
}
