/*
 * The event wall is a sum over threads, and a poor measure of how long a program took: each idle
 * thread adds its whole life to it.
 */
#pragma once

#include "common/cost/threads.h"

/* Sets each run's `longest`: the time of its longest-lived thread. */
void wall_find_longest(const struct threads *threads, const struct event *wall,
		       struct amount *longest);
/* For each sampled thread, whether it only waits. The caller frees the list. */
bool *wall_find_idle(const struct threads *threads, const struct profile *profile);
/* The nanoseconds between two samples that were asked for, or else the usual ones. */
uint64_t sampling_interval(const struct event *clock);
/*
 * The noise of sampling is reckoned from counts, but a long wait is one exact sample. This gives an
 * amount of wall the count that it would have had if sampled, and leaves other events alone.
 */
struct amount wall_as_sampled(const struct profile *profile, const struct event *event,
			      struct amount amount);
