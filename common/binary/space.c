/*
 * The maps are a treap: a search tree by address that random priorities keep shallow. Spaces share
 * its nodes, and a change copies only the shared ones on its way down.
 */
#include "common/binary/space.h"

struct map_node {
	struct map map;
	struct map_node *low, *high;
	uint32_t priority; /* no child has a higher one */
	uint32_t users;    /* the spaces and nodes that point here */
};

static struct map_node *share(struct map_node *node)
{
	if (node)
		node->users++;
	return node;
}

static void drop(struct map_node *node)
{
	if (!node || --node->users)
		return;
	drop(node->low);
	drop(node->high);
	dispose(node);
}

static struct map_node *node_new(struct map_node content)
{
	struct map_node *node = reallocate(NULL, 1, sizeof(*node));

	*node = content;
	node->users = 1;
	return node;
}

/* Trades a use of the node for one that may be changed. */
static struct map_node *unshare(struct map_node *node)
{
	if (node->users == 1)
		return node;
	node->users--;
	share(node->low);
	share(node->high);
	return node_new(*node);
}

/* Takes the maps that start after the address out of the tree, and returns them. */
static struct map_node *split_after(struct map_node **tree, uint64_t address)
{
	struct map_node *after = NULL, **low = tree, **high = &after;

	for (struct map_node *node = *tree; node;) {
		node = unshare(node);
		if (node->map.start <= address) {
			*low = node;
			low = &node->high;
			node = *low;
		} else {
			*high = node;
			high = &node->low;
			node = *high;
		}
	}
	*low = *high = NULL;
	return after;
}

/* One tree from two, where all of `low` lies before `high`. */
static struct map_node *join(struct map_node *low, struct map_node *high)
{
	if (!low || !high)
		return low ? low : high;
	if (low->priority > high->priority) {
		low = unshare(low);
		low->high = join(low->high, high);
		return low;
	}
	high = unshare(high);
	high->low = join(low, high->low);
	return high;
}

/* Adds a map that lies after all those of the space. */
static void append(struct space *space, struct map map)
{
	const uint64_t seed[] = { space->generation, map.start };
	uint32_t priority = (uint32_t)hash_bytes(seed, sizeof(seed));

	space->root = join(space->root, node_new((struct map_node){ map, .priority = priority }));
}

/* Takes the maps that start at the address or after it out of the tree, and returns them. */
static struct map_node *split_from(struct map_node **tree, uint64_t address)
{
	struct map_node *all = *tree;

	if (address)
		return split_after(tree, address - 1);
	*tree = NULL;
	return all;
}

static struct map map_at_or(const struct space *space, uint64_t address, struct map otherwise)
{
	const struct map *found = space_find(space, address);

	return found ? *found : otherwise;
}

void space_map(struct space *space, struct map map, uint64_t generation)
{
	struct map head = map_at_or(space, map.start, map), tail = map_at_or(space, map.last, map);
	struct map_node *after = split_after(&space->root, map.last);

	drop(split_from(&space->root, head.start));
	space->generation = generation;
	/* What sticks out at either end stays. */
	if (head.start < map.start) {
		head.last = map.start - 1;
		append(space, head);
	}
	map.execs = space->execs;
	append(space, map);
	if (tail.last > map.last) {
		tail.start = map.last + 1;
		append(space, tail);
	}
	space->root = join(space->root, after);
}

const struct map *space_find(const struct space *space, uint64_t address)
{
	const struct map_node *node = space->root;

	while (node && (address < node->map.start || address > node->map.last))
		node = address < node->map.start ? node->low : node->high;
	return node ? &node->map : NULL;
}

struct space space_copy(const struct space *space)
{
	share(space->root);
	return *space;
}

void space_release(struct space *space)
{
	drop(space->root);
	*space = (struct space){ 0 };
}

void space_exec(struct space *space)
{
	space->program = NULL;
	space->execs++;
}

bool space_runs_file(const struct space *space, const struct map *map)
{
	return map && map->role != ROLE_NONE && map->execs == space->execs;
}
