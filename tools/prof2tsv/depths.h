/* Finds the stacks that their profiler cut at its limit of depth, which no format marks. */
#pragma once

#include "common/base/alloc.h"
#include "common/base/table.h"
#include "common/io/out.h"

struct depth {
	uint64_t root;   /* a key of the outermost function */
	uint64_t count;  /* of samples */
	uint32_t frames; /* without inlined calls */
	/* With inlined calls. A profiler may add those of the outermost frame after it has cut. */
	uint32_t least_calls, most_calls;
	bool is_whole; /* the root is known to be where a thread starts */
};

/* Zeroed, it is empty. */
struct depths {
	VEC(struct depth) stacks;
	struct numbering callees; /* the keys of the functions that have a caller in some stack */
};

/* Writes the meta rows that count the cut stacks, if there are any. */
void depths_write(const struct depths *depths, struct out *out);
