/* The samples for --timeline: kept in a spool while the stream is read, then played in order. */
#pragma once

#include "common/cost/pools.h"
#include "common/cost/time_range.h"
#include "common/io/sorter.h"

/* A sample. Its times count from the origin; it lasts its period if that is in nanoseconds. */
struct spell {
	const struct event *event;
	const struct stack *stack;
	struct amount amount;
	struct time_range time;
	uint32_t thread, pool; /* indexes */
	enum activity state;
};

/* Zeroed but for `profile`, it is ready. Make history_take the `on_sample` of a struct load. */
struct history {
	const struct profile *profile;
	struct sorter sorter;
	struct threads threads;
	struct time_extent seen;

	/* Set by history_open. */
	const struct total *total; /* of the event that is played */
	bool has_waits, in_nanoseconds;
	struct pools pools;
	uint64_t origin;
	struct time_range span; /* of the samples, from the origin */

	void (*visit)(void *context, const struct spell *spell);
	void *context;
};

/* These return 0, or -1 after a message. */
int history_take(void *history, const struct row *row, const struct sample *sample,
		 const struct sample_refs *refs);
int history_open(struct history *history);
int history_play(struct history *history, void (*visit)(void *context, const struct spell *spell),
		 void *context);
void history_release(struct history *history);

/* Equal steps of time. */
struct grid {
	uint64_t from, step;
	size_t count;
};

/* A time past the end belongs to the last step. */
static inline size_t grid_index(struct grid grid, uint64_t time)
{
	return (size_t)MIN((time - grid.from) / grid.step, grid.count - 1);
}

/* The nanoseconds of a range that lie in a step. */
static inline uint64_t grid_overlap(struct grid grid, size_t index, struct time_range range)
{
	uint64_t start = grid.from + index * grid.step, from = MAX(range.from, start);

	return range.to > from ? MIN(range.to - start, grid.step) - (from - start) : 0;
}

/* Loops over the steps that a range, which is not empty, touches. */
#define grid_each(index, grid, range)                                                              \
	for (size_t index = grid_index(grid, (range).from);                                        \
	     index <= grid_index(grid, (range).to - 1); index++)

/* The least of 1, 2, 5, 10, 20... that is at least this. */
uint64_t round_step(uint64_t least);
