/*
 * Which instructions get the same answer from a symbolizer, so that it is asked about one of them:
 * those on one source line, in a stretch of code where no function or inlined call begins or ends.
 */
#pragma once

#include "common/base/group.h"
#include "common/binary/sequences.h"

/* Zeroed, it knows nothing, and each address stands for itself. */
struct stretches {
	VEC(uint64_t) edges; /* in order */
	struct line_rows rows;
	GROUPS(uint64_t) firsts; /* by stretch and source line: the first address that was met */
};

/* Reads the units that have code from `start` to `end`. If one cannot be read, it keeps none. */
void stretches_find(struct stretches *stretches, const struct binary *debug, uint64_t start,
		    uint64_t end);
/* The address to ask about in place of this one: the first that was given with its answer. */
uint64_t stretches_stand_in(struct stretches *stretches, uint64_t vaddr);
