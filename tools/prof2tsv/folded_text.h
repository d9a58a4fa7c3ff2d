/* The lines of a file of folded stacks: "ROOT;...;LEAF WEIGHT". */
#pragma once

#include "common/base/alloc.h"
#include "common/io/input.h"

struct folded_stack {
	struct str frames; /* may be empty */
	uint64_t weight;   /* never 0 */
};

struct folded_text {
	VEC(struct folded_stack) stacks;
	struct arena arena;
};

/* Reads to the end. Returns 0, or -1 after a message. */
int folded_text_read(struct folded_text *text, struct input *in);
