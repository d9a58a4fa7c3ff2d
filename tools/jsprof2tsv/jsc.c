#include "jsc.h"

#include "common/base/group.h"
#include "timeline.h"

struct call {
	uint64_t start, end;
	uint32_t node, order;
};

/* All the calls that one node's calls made, in order of time. */
struct callees {
	VEC(struct call) calls;
	size_t next;
};

struct reader {
	struct tree *tree;
	VEC(struct callees) callees; /* by node index + 1; the first is the top level */
	uint32_t call_count;
};

static int read_calls(struct reader *reader, const struct json_value *calls, uint32_t node)
{
	const struct node *called = &reader->tree->nodes.at[node];

	for (size_t i = 0; i < json_length(calls); i++) {
		const struct json_value *call = json_item(calls, i);
		int64_t start, length;

		/* Each is rounded before they are added, or a child could end after its parent. */
		if (!read_scaled(json_member(call, "startTime"), 1e6, &start) ||
		    !read_scaled(json_member(call, "totalTime"), 1e6, &length) || start < 0 ||
		    length < 0)
			return tree_error(
				reader->tree, intern_printf("%s, calls[%zu]", called->name, i),
				"its startTime or totalTime is missing, negative or out of range");
		vec_add(&reader->callees.at[called->parent + 1].calls,
			(struct call){ (uint64_t)start, (uint64_t)(start + length), node,
				       reader->call_count++ });
	}
	return 0;
}

/* JSON_NESTING_MAX bounds this recursion, and that of play. */
static int read_nodes(struct reader *reader, const struct json_value *nodes, uint32_t parent)
{
	for (size_t i = 0; i < json_length(nodes); i++) {
		const struct json_value *object = json_item(nodes, i);
		uint32_t node = tree_add(reader->tree, object, parent, 1);

		vec_extend(&reader->callees, node + 2);
		if (read_calls(reader, json_member(object, "calls"), node) < 0 ||
		    read_nodes(reader, json_member(object, "children"), node) < 0)
			return -1;
	}
	vec_rank(call, &reader->callees.at[parent + 1].calls, call->start, call->end, call->order);
	return 0;
}

/* True if the callee was called by this call, and not by its node's next one at `next_start`. */
static bool belongs(const struct call *callee, const struct call *call, uint64_t next_start)
{
	return callee->start < next_start ||
	       (callee->end <= call->end && callee->start == call->start);
}

static uint64_t next_start_of(const struct callees *siblings, const struct call *call)
{
	for (const struct call *next = call + 1;
	     next < siblings->calls.at + siblings->calls.len && next->start <= call->end; next++)
		if (next->node == call->node)
			return next->start;
	return call->end + 1;
}

/* Callees are clamped into their caller, and to after one another. */
static void play(struct reader *reader, struct call call, uint64_t next_start)
{
	struct callees *callees = &reader->callees.at[call.node + 1];
	const struct call *previous = NULL;
	uint64_t now = call.start;

	for (; callees->next < callees->calls.len &&
	       belongs(&callees->calls.at[callees->next], &call, next_start);
	     callees->next++) {
		const struct call *original = &callees->calls.at[callees->next];
		struct call callee = *original;
		bool adjoins = previous && reader->tree->nodes.at[previous->node].name ==
						   reader->tree->nodes.at[callee.node].name;

		callee.start = MIN(MAX(callee.start, now), call.end);
		callee.end = MAX(MIN(callee.end, call.end), callee.start);
		/* Even an empty stretch keeps two calls of one function apart. */
		if (callee.start > now ? call.node != NO_INDEX : adjoins)
			timeline_add(reader->tree, call.node, now, callee.start);
		play(reader, callee, next_start_of(callees, original));
		now = callee.end;
		previous = original;
	}
	if (call.node != NO_INDEX && (call.end > now || !previous))
		timeline_add(reader->tree, call.node, now, call.end);
}

int jsc_read(struct tree *tree, const struct json_value *root)
{
	struct reader reader = { tree };

	tree->format = "JavaScriptCore";
	tree->thread = "json"; /* as React Native's converter called it */
	vec_extend(&reader.callees, 1);
	if (read_nodes(&reader, json_member(root, "rootNodes"), NO_INDEX) < 0)
		return -1;
	play(&reader, (struct call){ 0, NONE, NO_INDEX }, NONE);
	return 0;
}
