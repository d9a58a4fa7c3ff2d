/* Writes stacks as text, leaf first. */
#pragma once

#include "common/base/buf.h"
#include "common/cost/stack_tree.h"

/* The text of the callers that were written before. Zeroed, it is empty. */
struct speller {
	struct numbering nodes;
	struct buf text;
	VEC(size_t) ends; /* of each node's text, where the next one's starts */
};

/* Appends the frames of a stack row. The addr rows must be numbered from 1 in order. */
void speller_write(struct speller *speller, const struct stack_tree *tree, uint32_t leaf,
		   struct buf *to);
