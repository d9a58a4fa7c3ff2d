/* Samples in order of time, in bounded memory, for everything that draws them so. */
#pragma once

#include "common/cost/callpath.h"
#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/cost/threads.h"
#include "common/cost/time_range.h"
#include "common/io/sorter.h"

/* A thread through all of its names. */
struct track {
	uint32_t index;
	uint64_t pid, tid; /* made up where the stream has none */
	bool has_pid, has_tid;
	const char *name;
};

/* A sample. */
struct moment {
	const struct event *event;
	const struct stack *stack;
	struct amount amount;
	uint64_t time;
	uint32_t thread; /* an index into the timeline's threads */
	/* Set when it is played. */
	bool is_wait;
	const struct track *track;
};

/* Of one event on one track. */
struct track_samples {
	uint64_t count, last_time;
};

enum { INTERVAL_SIZES = 64 };

/* Between the samples of one event and thread, by power of two. */
struct intervals {
	uint64_t count[INTERVAL_SIZES], sum[INTERVAL_SIZES];
};

/* The owner sets the first two members, and makes timeline_take the `on_sample` of a struct load.
 */
struct timeline {
	const struct profile *profile;
	const char *format; /* for messages; NULL if samples may lack times, and then come last */
	struct sorter sorter;
	struct threads threads;
	struct time_extent extent;
	bool lacks_times;
	GROUPS(struct track *) tracks;
	VEC(struct track *) of_thread;
	GROUPS(struct track_samples) samples; /* by event and track */
	VEC(struct intervals) intervals;      /* by event index */
	struct numbering used_ids;

	/* Set by timeline_play. */
	const struct event *event;
	uint64_t typical_interval;
	bool exact;
	int (*visit)(void *context, const struct moment *moment);
	void *context;
};

int timeline_take(void *timeline, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs);
/* Visits the event's samples, or all if it is NULL. Call it once. Returns 0, or -1 after a message.
 */
int timeline_play(struct timeline *timeline, const struct event *event,
		  int (*visit)(void *context, const struct moment *moment), void *context);
/* When a sample stops standing for its thread, whose next sample is at `next` (NONE for never). */
uint64_t timeline_end(const struct timeline *timeline, const struct moment *moment, uint64_t next);
/* Whether a thread's next sample is near enough to take their common callers for one call. */
bool timeline_joins(const struct timeline *timeline, const struct moment *moment,
		    const struct moment *next);
/* The event's samples on a track. */
uint64_t timeline_count(const struct timeline *timeline, const struct event *event,
			const struct track *track);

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
