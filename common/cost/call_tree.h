/*
 * Merges stacks, with their inlined calls, into a tree. The caller gives each frame a key, which
 * says which frames count as the same.
 */
#pragma once

#include "common/cost/callpath.h"

/* Siblings with the same key are one node. */
struct frame_key {
	const void *what;
	uint64_t where;
};

/* Node 0 is the root, which stands for no frame; as a link, 0 is none. */
struct call_node {
	const struct loc *frame; /* the first that had its key */
	uint32_t parent, first_child, last_child, next_sibling;
};

/* Zeroed, it is empty. */
struct call_tree {
	VEC(struct call_node) nodes; /* children after their parents, in order of arrival */
	struct table keys;
};

/* The parent's child with this key, which is added if it is new. */
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, struct frame_key key,
			 const struct loc *frame);
