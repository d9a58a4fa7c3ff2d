#include "cpuprofile.h"

#include "timeline.h"

/* Stands for an id or a time that is no number, or too large a one. */
#define UNREADABLE INT64_MIN

static const char *place(const char *array, size_t index)
{
	return intern_printf("%s[%zu]", array, index);
}

static int64_t read_whole(const struct json_value *value)
{
	int64_t number;

	return read_scaled(value, 1, &number) ? number : UNREADABLE;
}

static uint32_t index_of_id(struct cpuprofile *reader, const struct json_value *id)
{
	uint32_t index = numbering_intern(&reader->ids, (uint64_t)read_whole(id));

	if (index == reader->named.len)
		vec_add(&reader->named, (struct named_node){ json_as_number(id), NO_INDEX });
	return index;
}

/* False if the node has no id, or one that is taken; the later node gets it all the same. */
static bool register_node(struct cpuprofile *reader, const struct json_value *object, uint32_t node)
{
	const struct json_value *ticks = json_member(object, "positionTicks"),
				*id = json_member(object, "id");
	int64_t line, count;
	uint32_t index, earlier;

	for (size_t i = 0; i < json_length(ticks); i++) {
		const struct json_value *tick = json_item(ticks, i);

		if (read_scaled(json_member(tick, "line"), 1, &line) &&
		    read_scaled(json_member(tick, "ticks"), 1, &count) && line > 0 &&
		    line < INT32_MAX && count > 0 && count < INT32_MAX)
			vec_add(&reader->tree->nodes.at[node].ticks,
				(struct tick){ (uint64_t)line, (uint64_t)count });
	}
	if (read_whole(id) == UNREADABLE)
		return false;
	index = index_of_id(reader, id);
	earlier = reader->named.at[index].node;
	reader->named.at[index].node = node;
	return earlier == NO_INDEX;
}

/* JSON_NESTING_MAX bounds this recursion. */
static void read_nested(struct cpuprofile *reader, const struct json_value *object, uint32_t parent)
{
	const struct json_value *children = json_member(object, "children");
	uint32_t node = tree_add(reader->tree, object, parent, 1);

	register_node(reader, object, node);
	for (size_t i = 0; i < json_length(children); i++)
		read_nested(reader, json_item(children, i), node);
}

static int read_flat(struct cpuprofile *reader, const struct json_value *object)
{
	const struct json_value *frame = json_member(object, "callFrame"),
				*parent = json_member(object, "parent"),
				*children = json_member(object, "children");
	uint32_t node = tree_add(reader->tree, frame, NO_INDEX, 0);

	if (!json_is(frame, JSON_OBJECT) || !register_node(reader, object, node))
		return tree_error(reader->tree, place("nodes", node),
				  "the node has no callFrame, or no id of its own");
	if (node && json_is(parent, JSON_NUMBER))
		vec_add(&reader->links, (struct link){ node, index_of_id(reader, parent), false });
	for (size_t i = 0; i < json_length(children); i++)
		vec_add(&reader->links,
			(struct link){ node, index_of_id(reader, json_item(children, i)), true });
	return 0;
}

static struct stretch *stretch_at(struct tree *tree, size_t index, size_t *count)
{
	*count = index + 1;
	vec_extend(&tree->stretches, *count);
	return &tree->stretches.at[index];
}

/* Until the end, a stretch holds the index of an id for its node, and a time as it was written. */
int cpuprofile_take(void *context, const char *list, size_t index, const struct json_value *item)
{
	struct cpuprofile *reader = context;
	struct tree *tree = reader->tree;

	if (text_is(list, "nodes"))
		return read_flat(reader, item) < 0 ? -1 : 1;
	if (text_is(list, "timeDeltas") && !reader->stamps)
		stretch_at(tree, index, &reader->deltas)->start = (uint64_t)read_whole(item);
	else if (text_is(list, "timestamps"))
		stretch_at(tree, index, &reader->stamps)->start = (uint64_t)read_whole(item);
	else if (text_is(list, "samples"))
		stretch_at(tree, index, &reader->samples)->node = index_of_id(reader, item);
	else
		return 0;
	return item->type != JSON_OBJECT; /* those are a heap profile's samples */
}

static int adopt(struct cpuprofile *reader, struct link link)
{
	struct named_node other = reader->named.at[link.id];
	uint32_t child = link.is_child ? other.node : link.node,
		 parent = link.is_child ? link.node : other.node;

	if (other.node == NO_INDEX)
		return tree_error(reader->tree, place("nodes", link.node),
				  "no node has the id %g, its %s's", other.id,
				  link.is_child ? "child" : "parent");
	if (!child || (reader->tree->nodes.at[child].parent != NO_INDEX &&
		       reader->tree->nodes.at[child].parent != parent))
		return tree_error(reader->tree, place("nodes", link.node),
				  "the link to node %g makes a cycle, or a second parent",
				  other.id);
	reader->tree->nodes.at[child].parent = parent;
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

static int link_flat(struct cpuprofile *reader)
{
	vec_each(link, &reader->links)
		if (adopt(reader, *link) < 0)
			return -1;
	return check_depths(reader->tree, allocate(reader->tree->nodes.len, sizeof(uint32_t)));
}

struct clock {
	bool has_deltas, has_stamps;
	int64_t start, end, now;
};

/* The time of sample `index`, which must be asked for in order. */
static bool tick(struct clock *clock, const struct cpuprofile *reader, size_t index)
{
	size_t times = clock->has_stamps ? reader->stamps : reader->deltas;
	int64_t written =
		index < times ? (int64_t)reader->tree->stretches.at[index].start : UNREADABLE;

	if (!clock->has_stamps && !clock->has_deltas) {
		clock->now = clock->start + (int64_t)((long double)index *
						      (long double)(clock->end - clock->start) /
						      (long double)reader->samples);
		return clock->start >= 0 && clock->end >= clock->start;
	}
	if (written == UNREADABLE)
		return false;
	clock->now = written + (clock->has_stamps ? 0 : clock->now);
	return clock->now >= 0 && clock->now < INT64_MAX / 1000;
}

/* A sample lasts until the next. The last has no length, unless something ends it. */
static void end_samples(struct cpuprofile *reader, struct clock *clock)
{
	struct tree *tree = reader->tree;
	uint64_t end = reader->samples && !clock->has_deltas && tick(clock, reader, reader->samples)
			       ? (uint64_t)clock->now
			       : 0;

	tree->stretches.len = reader->samples;
	if (!reader->samples)
		return;
	timeline_sort(tree);
	end = MAX(end, vec_last(&tree->stretches)->start);
	vec_add(&tree->stretches, (struct stretch){ end, NOTHING_RAN });
}

/* A sample that has its own line gets a copy of its node, all of whose time is on that line. */
static uint32_t node_on_line(struct cpuprofile *reader, uint32_t node, size_t sample)
{
	uint32_t line = sample < reader->lines.len ? reader->lines.at[sample] : 0, copy;
	struct tree *tree = reader->tree;

	if (!line)
		return node;
	copy = group_of(&reader->copies, KEY(node, line), (uint32_t)tree->nodes.len)->node;
	if (copy == tree->nodes.len) {
		struct node added = tree->nodes.at[node];

		memset(&added.ticks, 0, sizeof(added.ticks));
		vec_add(&added.ticks, (struct tick){ line, 1 });
		vec_add(&tree->nodes, added);
	}
	return copy;
}

static int place_samples(struct cpuprofile *reader, struct clock clock)
{
	struct tree *tree = reader->tree;

	tree->format = "cpuprofile";
	tree->thread = text_or(tree->thread, "javascript");
	if (tree->nodes.len)
		tree->nodes.at[0].is_root = true;
	clock.now = clock.start;
	for (size_t i = 0; i < reader->samples; i++) {
		struct named_node named = reader->named.at[tree->stretches.at[i].node];

		if (named.node == NO_INDEX)
			return tree_error(tree, place("samples", i), "no node has the id %g",
					  named.id);
		if (!tick(&clock, reader, i))
			return tree_error(tree, place("samples", i),
					  "its time is missing, negative or out of range");
		tree->stretches.at[i] = (struct stretch){ (uint64_t)clock.now,
							  node_on_line(reader, named.node, i) };
	}
	end_samples(reader, &clock);
	return 0;
}

int cpuprofile_finish(struct cpuprofile *reader, const struct json_value *root)
{
	struct clock clock = { json_member(root, "timeDeltas"), json_member(root, "timestamps") };
	bool is_flat = json_member(root, "nodes");

	if (!is_flat)
		read_nested(reader, json_member(root, "head"), NO_INDEX);
	else if (link_flat(reader) < 0)
		return -1;
	read_scaled(json_member(root, "startTime"), is_flat ? 1 : 1e6, &clock.start);
	read_scaled(json_member(root, "endTime"), is_flat ? 1 : 1e6, &clock.end);
	return place_samples(reader, clock);
}

int cpuprofile_finish_chunks(struct cpuprofile *reader, int64_t start)
{
	return link_flat(reader) < 0 ? -1
				     : place_samples(reader, (struct clock){ .has_deltas = true,
									     .start = start });
}
