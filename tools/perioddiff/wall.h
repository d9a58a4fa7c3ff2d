/*
 * The event wall is a sum over threads, and a poor measure of how long a program took: each idle
 * thread adds its whole life to it.
 */
#pragma once

#include "common/cost/threads.h"

struct weights {
	struct weight *at;
	size_t len, cap;
};

/*
 * Deals the samples of wall out to `by_run`, which has a place for each of the `runs` and then one
 * for the threads that only wait. Sets each run's `longest`: the time of its longest-lived thread.
 */
void wall_deal(const struct threads *threads, const struct profile *profile, size_t runs,
	       struct weights *by_run, struct amount *longest);
/*
 * The noise of sampling is reckoned from counts, but a long wait is one exact sample. This gives an
 * amount of wall the count that it would have had if sampled, and leaves other events alone.
 */
struct amount wall_as_sampled(const struct profile *profile, const struct event *event,
			      struct amount amount);
