#include "common/cost/call_tree.h"

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, struct frame_key key,
			 const struct loc *frame)
{
	uint32_t index = table_intern(&tree->keys, KEY(parent, key.what, key.where)) + 1;
	struct call_node *above;

	if (index < tree->nodes.len)
		return index;
	vec_extend(&tree->nodes, index + 1);
	tree->nodes.at[index] = (struct call_node){ frame, parent };
	above = &tree->nodes.at[parent];
	if (above->last_child)
		tree->nodes.at[above->last_child].next_sibling = index;
	else
		above->first_child = index;
	above->last_child = index;
	return index;
}
