#include "calltree.h"

#include <inttypes.h>

#include "common/report/notes.h"

/* A script's loc has its function's column, which tells those of one line apart. */
static uint64_t column_of(const struct loc *frame)
{
	return frame->func->dso->addresses == ADDRESS_SCRIPT && frame->column != NONE
		       ? frame->column
		       : frame->func->line != NONE;
}

/* `frame` is NULL for idle time. */
static uint32_t child_of(struct calltree *tree, uint32_t parent, const struct loc *frame)
{
	const struct func *func = frame ? frame->func : NULL;
	const struct frame_key key = { func, frame ? column_of(frame) : 0 };
	uint32_t index = call_tree_child(&tree->links, parent, key, frame);

	if (index == tree->nodes.len)
		vec_add(&tree->nodes,
			func ? (struct node){ func->name, func->file,
					      func->line == NONE ? 0 : func->line, key.where }
			     : (struct node){ IDLE_NAME });
	return index;
}

static uint32_t node_of(struct calltree *tree, const struct stack *stack)
{
	uint32_t *node = &tree->stack_nodes.at[stack->key.index];

	if (*node)
		return *node;
	callpath_expand(&tree->path, stack);
	vec_each_ptr(frame, &tree->path.frames)
		*node = child_of(tree, *node,
				 !*node && text_is(frame->func->name, IDLE_NAME) ? NULL : frame);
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
		add_leaf(tree, end, child_of(tree, 0, NULL));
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
		callpath_follow(&tree->path, moment->stack);
		add_tick(&tree->nodes.at[node],
			 profile_innermost(tree->path.profile, tree->path.addrs.at[0]));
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
	vec_extend(&tree->links.nodes, 1);
	vec_extend(&tree->stack_nodes, profile->stacks.len);
	if (timeline_play(timeline, event, take, tree) < 0)
		return -1;
	end_run(tree, NONE);
	return 0;
}
