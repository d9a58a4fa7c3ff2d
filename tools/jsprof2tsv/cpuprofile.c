#include "cpuprofile.h"

#include <inttypes.h>

struct reader {
	struct tree *tree;
	struct numbering ids;
	VEC(uint32_t) id_nodes;
};

static const char *place(const char *array, size_t index)
{
	return intern_printf("%s[%zu]", array, index);
}

static uint32_t node_with_id(const struct reader *reader, const json_t *value)
{
	int64_t id;
	uint32_t index =
		read_scaled(value, 1, &id) ? numbering_find(&reader->ids, (uint64_t)id) : NO_INDEX;

	return index == NO_INDEX ? NO_INDEX : reader->id_nodes.at[index];
}

/* False if the node has no id, or one that is taken; the later node gets it all the same. */
static bool register_node(struct reader *reader, const json_t *object, uint32_t node)
{
	const json_t *ticks = json_object_get(object, "positionTicks");
	size_t known = reader->id_nodes.len;
	int64_t id, line, count;
	uint32_t index;

	for (size_t i = 0; i < json_array_size(ticks); i++) {
		const json_t *tick = json_array_get(ticks, i);

		if (read_scaled(json_object_get(tick, "line"), 1, &line) &&
		    read_scaled(json_object_get(tick, "ticks"), 1, &count) && line > 0 &&
		    line < INT32_MAX && count > 0 && count < INT32_MAX)
			vec_add(&reader->tree->nodes.at[node].ticks,
				(struct tick){ (uint64_t)line, (uint64_t)count });
	}
	if (!read_scaled(json_object_get(object, "id"), 1, &id))
		return false;
	index = numbering_intern(&reader->ids, (uint64_t)id);
	vec_extend(&reader->id_nodes, index + 1);
	reader->id_nodes.at[index] = node;
	return index == known;
}

/* jansson's limit on nesting bounds this recursion. */
static void read_nested(struct reader *reader, const json_t *object, uint32_t parent)
{
	const json_t *children = json_object_get(object, "children");
	uint32_t node = tree_add(reader->tree, object, parent, 1);

	register_node(reader, object, node);
	for (size_t i = 0; i < json_array_size(children); i++)
		read_nested(reader, json_array_get(children, i), node);
}

static int adopt(struct reader *reader, size_t at, const json_t *id, bool is_child)
{
	uint32_t other = node_with_id(reader, id), child = is_child ? other : (uint32_t)at,
		 parent = is_child ? (uint32_t)at : other;

	if (other == NO_INDEX)
		return tree_error(reader->tree, place("nodes", at),
				  "no node has the id %g, its %s's", json_number_value(id),
				  is_child ? "child" : "parent");
	if (!child || (reader->tree->nodes.at[child].parent != NO_INDEX &&
		       reader->tree->nodes.at[child].parent != parent))
		return tree_error(reader->tree, place("nodes", at),
				  "the link to node %g makes a cycle, or a second parent",
				  json_number_value(id));
	reader->tree->nodes.at[child].parent = parent;
	return 0;
}

static int link_flat(struct reader *reader, const json_t *nodes)
{
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const json_t *children = json_object_get(json_array_get(nodes, i), "children");
		const json_t *parent = json_object_get(json_array_get(nodes, i), "parent");

		if (i && json_is_number(parent) && adopt(reader, i, parent, false) < 0)
			return -1;
		for (size_t child = 0; child < json_array_size(children); child++)
			if (adopt(reader, i, json_array_get(children, child), true) < 0)
				return -1;
	}
	return 0;
}

/* Each walk up stops at a node whose depth is known, so the whole is linear. */
static int check_depths(const struct tree *tree, uint32_t *depths)
{
	for (uint32_t start = 0; start < tree->nodes.len; start++) {
		uint32_t steps = 0, at = start, depth;

		for (; at != NO_INDEX && !depths[at]; at = tree->nodes.at[at].parent)
			if (++steps > tree->nodes.len)
				return tree_error(tree, place("nodes", start),
						  "its callers form a cycle");
		depth = steps + (at == NO_INDEX ? 0 : depths[at]);
		if (depth > DEPTH_MAX + 1)
			return msg_error("%s: nodes[%u]: the tree passes the limit of %d calls "
					 "deep; profile with less recursion",
					 tree->name, start, DEPTH_MAX);
		for (at = start; steps--; at = tree->nodes.at[at].parent)
			depths[at] = depth--;
	}
	return 0;
}

static int read_flat(struct reader *reader, const json_t *nodes)
{
	uint32_t *depths;
	int rc;

	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const json_t *object = json_array_get(nodes, i),
			     *frame = json_object_get(object, "callFrame");

		if (!json_is_object(frame) ||
		    !register_node(reader, object, tree_add(reader->tree, frame, NO_INDEX, 0)))
			return tree_error(reader->tree, place("nodes", i),
					  "the node has no callFrame, or no id of its own");
	}
	depths = xcalloc(reader->tree->nodes.len, sizeof(*depths));
	rc = link_flat(reader, nodes) < 0 ? -1 : check_depths(reader->tree, depths);
	free(depths);
	return rc;
}

struct clock {
	const json_t *deltas, *stamps;
	int64_t start, end, now;
	size_t count;
};

/* The time of sample `index`, which must be asked for in order. */
static bool tick(struct clock *clock, size_t index)
{
	int64_t delta;

	if (clock->stamps)
		return read_scaled(json_array_get(clock->stamps, index), 1, &clock->now) &&
		       clock->now >= 0;
	if (!clock->deltas) {
		clock->now = clock->start + (int64_t)((long double)index *
						      (long double)(clock->end - clock->start) /
						      (long double)clock->count);
		return clock->start >= 0 && clock->end >= clock->start;
	}
	if (!read_scaled(json_array_get(clock->deltas, index), 1, &delta))
		return false;
	clock->now += delta;
	return clock->now >= 0 && clock->now < INT64_MAX / 1000;
}

static int by_start(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->length, b->length);
}

/* A sample lasts until the next. The last has no length, unless something ends it. */
static void measure(struct tree *tree, uint64_t end)
{
	vec_sort(&tree->stretches, by_start);
	vec_each(stretch, &tree->stretches)
		stretch->length = (stretch == vec_last(&tree->stretches) ? MAX(end, stretch->start)
									 : stretch[1].start) -
				  stretch->start;
}

static int read_samples(struct reader *reader, const json_t *root, double time_scale)
{
	const json_t *samples = json_object_get(root, "samples");
	struct clock clock = { json_object_get(root, "timeDeltas"),
			       json_object_get(root, "timestamps"),
			       .count = json_array_size(samples) };
	struct tree *tree = reader->tree;

	read_scaled(json_object_get(root, "startTime"), time_scale, &clock.start);
	read_scaled(json_object_get(root, "endTime"), time_scale, &clock.end);
	clock.now = clock.start;
	for (size_t i = 0; i < clock.count; i++) {
		uint32_t node = node_with_id(reader, json_array_get(samples, i));

		if (node == NO_INDEX)
			return tree_error(tree, place("samples", i), "no node has the id %g",
					  json_number_value(json_array_get(samples, i)));
		if (!tick(&clock, i))
			return tree_error(tree, place("samples", i),
					  "its time is missing, negative or out of range");
		/* Until it is measured, the length keeps the sort stable. */
		vec_add(&tree->stretches, (struct stretch){ (uint64_t)clock.now, i, node });
	}
	measure(tree, clock.count && !clock.deltas && tick(&clock, clock.count)
			      ? (uint64_t)clock.now
			      : 0);
	return 0;
}

int cpuprofile_read(struct tree *tree, const json_t *root)
{
	const json_t *nodes = json_object_get(root, "nodes");
	struct reader reader = { tree };
	int rc = 0;

	tree->format = "cpuprofile";
	tree->thread = "javascript";
	if (nodes)
		rc = read_flat(&reader, nodes);
	else
		read_nested(&reader, json_object_get(root, "head"), NO_INDEX);
	if (tree->nodes.len)
		tree->nodes.at[0].is_root = true;
	if (rc == 0)
		rc = read_samples(&reader, root, nodes ? 1 : 1e6);
	numbering_release(&reader.ids);
	vec_release(&reader.id_nodes);
	return rc;
}
