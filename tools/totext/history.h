/* The timeline as --timeline draws it: one event, from the origin, with each thread's pool. */
#pragma once

#include "common/cost/pools.h"
#include "common/report/timeline.h"

/* A sample. Its times count from the origin; it lasts its period if that is in nanoseconds. */
struct spell {
	const struct stack *stack;
	struct amount amount;
	struct time_range time;
	uint32_t thread, pool; /* indexes */
	enum activity state;
};

struct history {
	const struct profile *profile;
	const struct threads *threads;
	const struct total *total; /* of the event that is drawn */
	bool has_waits, in_nanoseconds;
	struct pools pools;
	uint64_t origin;
	struct time_range span; /* of the samples, from the origin */
};

/* Returns 0, or -1 after a message. */
int history_open(struct history *history, const struct timeline *timeline);
struct spell history_spell(const struct history *history, const struct moment *moment);
