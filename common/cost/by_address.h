/*
 * Adds up cost by any grouping of addresses that the caller chooses, such as by instruction. Under
 * a focus, only the frames from the focused place towards the leaf count.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/zoom.h"

struct trace {
	const struct loc *const *frames; /* outermost first */
	size_t len;
};

/*
 * Adds the event's samples to `sums`, which must be zeroed. `groups` has for each address the index
 * of its sum, or NO_INDEX. A sample counts once for each, however many of its addresses lie there.
 */
void by_address_sum(struct zoom *zoom, const struct event *event, const uint32_t *groups,
		    struct sum *sums);

/*
 * Finds a stack that passes through an address of the group, and gives its frames from the path's
 * end to that address's innermost. With `to_callee` they go on to the function that is called there
 * at the highest cost. None if no sample does. They last until the zoom is next used.
 */
struct trace by_address_trace(struct zoom *zoom, const struct event *event, const uint32_t *groups,
			      uint32_t group, bool to_callee);
