/* From samples to nested slices: a function's slice lasts while it stays on its thread's stack. */
#pragma once

#include "common/report/timeline.h"

struct slice {
	const struct func *func;
	const struct track *track;
	uint64_t start, order; /* `order` counts the slices begun before it */
};

struct open_slices {
	VEC(struct slice) stack;
	struct moment last;
};

/* The owner sets the first five members. The callbacks return 0, or -1 after a message. */
struct slices {
	const struct timeline *timeline;
	struct callpath *path;
	int (*begin)(void *context, const struct slice *slice);
	int (*end)(void *context, const struct slice *slice, uint64_t time);
	void *context;

	VEC(struct open_slices) tracks;
	uint64_t begun;
};

/* These return 0, or -1 after a message. */
int slices_step(struct slices *slices, const struct moment *moment);
int slices_finish(struct slices *slices);
