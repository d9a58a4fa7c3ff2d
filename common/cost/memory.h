/* A profile of the heap, as heapsample records it: its events, and the heap's size over time. */
#pragma once

#include "common/cost/profile.h"

/* What each event is, in the order of reports. Those before HEAP_ALLOCATED are shown unasked. */
enum heap_part {
	HEAP_PEAK,
	HEAP_ALLOCATIONS,
	HEAP_LEAKED,
	HEAP_GROWING,
	HEAP_ALLOCATED,
	HEAP_TEMPORARY,
	HEAP_PARTS /* it is none of them */
};

/* `event` may be NULL. */
enum heap_part heap_part_of(const struct event *event);
/* Whether heapsample recorded it, or both sides of the diff that it is. */
bool profile_is_heap(const struct profile *profile);
/* malloc, free and their kin. */
bool heap_is_c_function(struct str name);
/* NULL if the part is nothing, or was not selected. */
const struct total *heap_total(const struct profile *profile, enum heap_part part);
/* Whether the event gets tables of its own. True of any event of another kind of profile. */
bool heap_shows(const struct profile *profile, const struct event *event);
/* What a heap's sums are divided by, since a sum of peaks means nothing. 1 for other profiles. */
uint64_t heap_runs(const struct profile *profile);
/* Whether it is a heap whose selected events all come to nothing. It must be arranged. */
bool heap_is_nothing(const struct profile *profile);
/* Orders a heap's totals, or those of its diff, and drops those of nothing unless all are. */
void heap_arrange(struct profile *profile);

/* The most bytes that were live in each step of time from the start. */
struct heap_curve {
	uint64_t step, most;
	VEC(uint64_t) bytes;
};

/* That of the first run. It is empty if the stream has none, or a damaged one. */
struct heap_curve heap_curve(const struct profile *profile);
