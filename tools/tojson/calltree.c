#include "calltree.h"

#include <inttypes.h>

static uint32_t child_of(struct calltree *tree, uint32_t parent, const void *identity,
			 struct node node)
{
	const uint64_t key[] = { parent, (uintptr_t)identity, node.column };
	uint32_t index = table_intern(&tree->node_keys, key, sizeof(key)) + 1;
	struct node *above;

	if (index < tree->nodes.len)
		return index;
	node.parent = parent;
	vec_add(&tree->nodes, node);
	above = &tree->nodes.at[parent];
	*(above->last_child ? &tree->nodes.at[above->last_child].next_sibling
			    : &above->first_child) = index;
	above->last_child = index;
	return index;
}

static uint32_t idle_node(struct calltree *tree)
{
	return child_of(tree, 0, NULL, (struct node){ IDLE_NAME });
}

static uint32_t node_of(struct calltree *tree, const struct stack *stack)
{
	uint32_t *node = &tree->stack_nodes.at[stack->key.index];

	if (*node)
		return *node;
	callpath_expand(&tree->path, stack);
	vec_each_ptr(loc, &tree->path.frames) {
		const struct func *func = loc->func;
		/* A script's loc has its function's column, which tells those of one line apart. */
		uint64_t column = func->dso->addresses == ADDRESS_SCRIPT && loc->column != NONE
					  ? loc->column
					  : func->line != NONE;

		if (!*node && text_is(func->name, IDLE_NAME))
			*node = idle_node(tree);
		else
			*node = child_of(tree, *node, func,
					 (struct node){ func->name, func->file,
							func->line == NONE ? 0 : func->line,
							column });
	}
	return *node;
}

static void add_tick(struct node *node, const struct loc *loc)
{
	if (loc->line == NONE || loc->file != node->file)
		return;
	vec_each(tick, &node->ticks) {
		if (tick->line == loc->line) {
			tick->count++;
			return;
		}
	}
	vec_add(&node->ticks, (struct tick){ loc->line, 1 });
}

static void add_leaf(struct calltree *tree, uint64_t time, uint32_t node)
{
	vec_add(&tree->samples, (struct leaf){ time / 1000, node });
	tree->nodes.at[node].hits++;
}

/* A sample lasts until the next, so an idle one must end it before a gap. */
static void end_run(struct calltree *tree, uint64_t next)
{
	uint64_t end = tree->last.stack ? timeline_end(tree->timeline, &tree->last, next) : next;

	if (end != next)
		add_leaf(tree, end, idle_node(tree));
}

static int take(void *context, const struct moment *moment)
{
	struct calltree *tree = context;
	uint32_t node;

	if (moment->track != tree->track)
		return 0;
	end_run(tree, moment->time);
	node = node_of(tree, moment->stack);
	/* The later pieces of a sample that was dealt to several lines are not samples. */
	if (moment->amount.count || !tree->samples.len || vec_last(&tree->samples)->node != node) {
		add_leaf(tree, moment->time, node);
		add_tick(&tree->nodes.at[node],
			 profile_innermost(callpath_addr(&tree->path, moment->stack, 0),
					   tree->path.no_inline));
	}
	tree->last = *moment;
	return 0;
}

static const struct track *largest_track(const struct timeline *timeline, const struct event *event)
{
	const struct track *largest = timeline->tracks.at[0];
	size_t count = 0;

	vec_each_ptr(track, &timeline->tracks) {
		count += timeline_count(timeline, event, track) > 0;
		if (timeline_count(timeline, event, track) >
		    timeline_count(timeline, event, largest))
			largest = track;
	}
	if (count > 1 && !largest->has_tid)
		msg_warn("%s holds one thread, so this is the largest of %zu; they have no ids, so "
			 "for another give its profile alone",
			 timeline->format, count);
	else if (count > 1)
		msg_warn("%s holds one thread, so this is %s (tid %" PRIu64
			 "), the largest of %zu; pick another with --tid (periodagg)",
			 timeline->format, text_or(largest->name, "a nameless one"), largest->tid,
			 count);
	return largest;
}

int calltree_build(struct calltree *tree, const struct profile *profile, struct timeline *timeline)
{
	const struct event *event = export_event(profile, timeline->format);

	tree->timeline = timeline;
	tree->track = largest_track(timeline, event);
	callpath_open(&tree->path, profile);
	vec_add(&tree->nodes, (struct node){ "(root)" });
	vec_extend(&tree->stack_nodes, profile->stacks.len);
	if (timeline_play(timeline, profile, event, take, tree) < 0)
		return -1;
	end_run(tree, NONE);
	return 0;
}

void calltree_release(struct calltree *tree)
{
	vec_each(node, &tree->nodes)
		vec_release(&node->ticks);
	vec_release(&tree->nodes);
	vec_release(&tree->samples);
	vec_release(&tree->stack_nodes);
	table_release(&tree->node_keys);
	callpath_release(&tree->path);
}
