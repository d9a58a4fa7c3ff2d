/* The text of a jemalloc heap profile (heap_v2): stacks with their figures, then the mappings. */
#pragma once

#include "common/base/alloc.h"
#include "common/io/input.h"

enum heap_scope { HEAP_LIVE, HEAP_EVER, HEAP_SCOPES };

/* As written, and so of the sampled blocks alone. */
struct heap_figures {
	uint64_t blocks, bytes;
};

struct heap_stack {
	size_t first, depth; /* in `addresses` */
	struct heap_figures figures[HEAP_SCOPES];
};

struct heap_mapping {
	uint64_t start, end, offset;
	const char *path;
};

/* Zeroed, it is empty. */
struct heap {
	uint64_t interval; /* the mean number of bytes between samples */
	VEC(struct heap_stack) stacks;
	VEC(uint64_t) addresses;           /* return addresses, leaf first */
	VEC(struct heap_mapping) mappings; /* those of code in files, by start */
};

/* Returns 0, or -1 after a message. */
int jemalloc_parse(struct heap *heap, struct input *in);
