#include "common/cost/stack_tree.h"

enum { FIRST_SLOTS = 256 };

struct stack_slot {
	struct stack_node node; /* also in the tree, but that would be one more cache miss */
	uint32_t number;        /* its index + 1; 0 is free */
};

static bool is_same(struct stack_node a, struct stack_node b)
{
	return a.parent == b.parent && a.addr == b.addr;
}

/* By the hash's high bits, so that a larger table is filled in order. */
static size_t home_of(const struct stack_tree *tree, struct stack_node node)
{
	uint64_t hash = pair_key(node.parent, node.addr) * UINT64_C(0x9e3779b97f4a7c15);

	return (size_t)((hash >> 32) * tree->slot_count >> 32);
}

/* The slot that holds the node, or the free one where it belongs. */
static struct stack_slot *slot_of(const struct stack_tree *tree, struct stack_node wanted)
{
	for (size_t at = home_of(tree, wanted);; at++) {
		struct stack_slot *slot = &tree->slots[at & (tree->slot_count - 1)];

		if (!slot->number || is_same(slot->node, wanted))
			return slot;
	}
}

/* Keeps the table at most two thirds full. */
static void make_room(struct stack_tree *tree)
{
	struct stack_slot *old = tree->slots;
	size_t old_count = tree->slot_count;

	if (3 * tree->hashed < 2 * old_count)
		return;
	tree->slot_count = MAX(2 * old_count, FIRST_SLOTS);
	tree->slots = allocate(tree->slot_count, sizeof(*old));
	for (size_t i = 0; i < old_count; i++)
		if (old[i].number)
			*slot_of(tree, old[i].node) = old[i];
	dispose(old);
}

/* Most nodes were added straight after their parents. Those are found there, without hashing. */
static uint32_t child_of(struct stack_tree *tree, struct stack_node wanted)
{
	uint32_t next = wanted.parent + 1;
	struct stack_slot *slot;

	make_room(tree);
	__builtin_prefetch(&tree->slots[home_of(tree, wanted)]);
	if (next == tree->nodes.len)
		vec_add(&tree->nodes, wanted);
	if (is_same(tree->nodes.at[next], wanted))
		return next;
	slot = slot_of(tree, wanted);
	if (!slot->number) {
		vec_add(&tree->nodes, wanted);
		*slot = (struct stack_slot){ wanted, (uint32_t)tree->nodes.len };
		tree->hashed++;
	}
	return slot->number - 1;
}

uint32_t stack_tree_add(struct stack_tree *tree, uint32_t parent, const uint32_t *addrs,
			size_t count)
{
	while (count--)
		parent = child_of(tree, (struct stack_node){ parent, addrs[count] });
	return parent;
}

void stack_tree_trim(struct stack_tree *tree)
{
	dispose(tree->slots);
	tree->slots = NULL;
}

void stack_tree_release(struct stack_tree *tree)
{
	vec_release(&tree->nodes);
	dispose(tree->slots);
	*tree = (struct stack_tree){ 0 };
}
