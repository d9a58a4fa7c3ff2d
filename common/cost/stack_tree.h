/* Stacks as a tree of parent links, so that the callers that many share are held once. */
#pragma once

#include "common/base/table.h"

struct stack_node {
	uint32_t
		parent; /* NO_INDEX for an outermost frame; always less than the node's own index */
	uint32_t addr;  /* the index of an addr row */
};

/* Zeroed, it is empty. */
struct stack_tree {
	VEC(struct stack_node) nodes;
	struct stack_slot *slots; /* a hash table of nodes */
	size_t slot_count, hashed;
};

/* The leaf's node for addr indexes, leaf first, below `parent`. Nodes are added if they are new. */
uint32_t stack_tree_add(struct stack_tree *tree, uint32_t parent, const uint32_t *addrs,
			size_t count);
/* Frees what only adding needs. Nothing may be added afterwards. */
void stack_tree_trim(struct stack_tree *tree);
void stack_tree_release(struct stack_tree *tree);

static inline const struct stack_node *stack_tree_node(const struct stack_tree *tree,
						       uint32_t index)
{
	return index == NO_INDEX ? NULL : &tree->nodes.at[index];
}

/* Loops with `node` pointing at a leaf and then at each of its callers. */
#define stack_each(node, tree, leaf)                                                               \
	for (const struct stack_node *node = stack_tree_node(tree, leaf); node;                    \
	     node = stack_tree_node(tree, node->parent))
