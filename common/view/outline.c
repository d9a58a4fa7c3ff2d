#include "common/view/outline.h"

#include "common/cost/call_tree.h"
#include "common/cost/callpath.h"
#include "common/cost/own.h"
#include "common/cost/shown.h"
#include "common/cost/via.h"
#include "common/report/words.h"

/* A step of the stack at hand. */
struct link {
	const struct loc *site, *frame;
	bool is_folded, recurs;
};

struct maker {
	struct zoom *zoom;
	bool folds_whole; /* a fold takes all library frames up to the next own one */
	struct outline outline;
	struct call_tree tree; /* its nodes and the steps have the same indexes */
	struct table sites;
	VEC(struct link) chain;
	uint32_t *places; /* by definition: where in the chain it was put last */
};

static bool has_own_top(struct zoom *zoom, const struct event *event)
{
	weight_each(weight, zoom->profile, event) {
		size_t top = zoom_matched(zoom, weight->stack), end;

		if (!zoom_counts(zoom, weight, event))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		end = zoom_has_path(zoom) ? top + 1 : zoom->path.frames.len;
		for (size_t at = top; at < end; at++)
			if (frame_is_own(zoom_frame(zoom, at)))
				return true;
	}
	return false;
}

/* Frames without a name may be any functions, so only those in a row count as one. */
static bool is_nameless(const struct func *func)
{
	return func->entry == NONE &&
	       (text_is(func->name, UNKNOWN_NAME) || text_is(func->name, OTHER_NAME));
}

/*
 * A function also seems to call itself where the compiler has split it and inlined one part at its
 * first line, and where the stack lacks the frame that it really called.
 */
static bool only_seems_recursive(const struct loc *caller, const struct loc *frame)
{
	return caller->func->definition == frame->func->definition &&
	       ((frame->outer && caller->line == caller->func->line) ||
		called_through(caller, frame));
}

/* True if the frame's function is in the chain already, which is then cut back to it. */
static bool go_back_to(struct maker *maker, size_t at)
{
	const struct loc *frame = zoom_frame(maker->zoom, at);
	const struct func *definition = frame->func->definition;
	uint32_t place = maker->places[definition->key.index];
	struct link *link = place < maker->chain.len ? &maker->chain.at[place] : NULL;

	if (!link || link->is_folded || link->frame->func->definition != definition)
		return false;
	if (is_nameless(definition))
		return link == vec_last(&maker->chain);
	link->recurs |= !only_seems_recursive(zoom_frame(maker->zoom, at - 1), frame);
	maker->chain.len = place + 1;
	return true;
}

/* Below a focus in a library, the kernel is to that library what a library is to the user's code.
 */
static bool folds(const struct maker *maker, const struct loc *frame, size_t top)
{
	if (maker->folds_whole)
		return !frame_is_own(frame);
	return frame->func->owner == OWNER_KERNEL && zoom_has_path(maker->zoom) &&
	       zoom_frame(maker->zoom, top)->func->owner != OWNER_KERNEL;
}

static void fill_chain(struct maker *maker, size_t top)
{
	maker->chain.len = 0;
	for (size_t at = top; at < maker->zoom->path.frames.len; at++) {
		const struct loc *frame = zoom_frame(maker->zoom, at), *site = NULL;
		bool is_folded = folds(maker, frame, top),
		     after_fold = maker->chain.len && vec_last(&maker->chain)->is_folded;

		if (is_folded ? after_fold : go_back_to(maker, at))
			continue;
		if (maker->chain.len && !after_fold &&
		    zoom_frame(maker->zoom, at - 1)->line != NONE)
			site = zoom_frame(maker->zoom, at - 1);
		if (!is_folded)
			maker->places[frame->func->definition->key.index] =
				(uint32_t)maker->chain.len;
		vec_add(&maker->chain, (struct link){ site, frame, is_folded });
	}
}

static uint32_t step_for(struct maker *maker, uint32_t parent, const struct link *link)
{
	const struct loc *site = link->site;
	const struct frame_key key = { link->frame->func->definition,
				       table_intern(&maker->sites,
						    KEY(site ? site->file : NULL,
							site ? site->line : 0, link->is_folded)) };
	uint32_t index = call_tree_child(&maker->tree, parent, key, link->frame);

	if (index == maker->outline.steps.len) {
		vec_add(&maker->outline.steps,
			(struct outline_step){ key.what, site, link->is_folded,
					       frame_is_own(link->frame) });
		vec_add(&maker->outline.steps.at[parent].children, index);
	}
	return index;
}

static void count_stack(struct maker *maker, const struct weight *weight)
{
	struct outline_step *step = maker->outline.steps.at;
	uint32_t index = 0;

	callpath_expand(&maker->zoom->path, weight->stack);
	fill_chain(maker, zoom_matched(maker->zoom, weight->stack));
	step->total += weight->amount.period;
	vec_each(link, &maker->chain) {
		index = step_for(maker, index, link);
		step = &maker->outline.steps.at[index];
		if (link->recurs)
			step->recursive += weight->amount.period;
		step->total += weight->amount.period;
	}
	step->rest += weight->amount.period;
	if (step->is_folded && maker->folds_whole) {
		const struct func *end = via_end(maker->zoom->profile, weight->stack);

		shares_add(&step->ends, end ? library_end_name(end) : shown_name(step->func),
			   weight->amount.period);
	}
}

static void rank_children(struct outline *outline)
{
	const struct outline_step *steps = outline->steps.at;

	vec_each(step, &outline->steps)
		if (step->children.len > 1)
			vec_rank(child, &step->children, MOST(steps[*child].total),
				 steps[*child].site ? steps[*child].site->line : 0,
				 steps[*child].func->name, *child);
}

/* The library step of the same binary that takes nearly all of this one's cost, or NULL. */
static struct outline_step *sole_child(struct outline *outline, const struct outline_step *step)
{
	vec_each(index, &step->children) {
		struct outline_step *child = &outline->steps.at[*index];

		if (!child->is_own && !child->is_folded && child->func->dso == step->func->dso &&
		    is_undivided(child->total, step->total))
			return child;
	}
	return NULL;
}

/* Makes one fold of the step and of those below it, down to where the cost divides. */
static void fold_undivided(struct maker *maker, uint32_t index)
{
	struct outline *outline = &maker->outline;
	struct outline_step *fold = &outline->steps.at[index], *next = sole_child(outline, fold);
	struct outline_step part = *fold;

	if (!next)
		return;
	*fold = (struct outline_step){
		part.func, part.site, true, false, part.total, part.recursive
	};
	for (;; next = sole_child(outline, &part)) {
		fold->last = part.func;
		fold->rest += part.rest;
		shares_add(&fold->ends, shown_name(part.func), part.rest);
		vec_each(child, &part.children)
			if (&outline->steps.at[*child] != next)
				vec_add(&fold->children, *child);
		if (!next)
			return;
		part = *next;
		*next = (struct outline_step){ 0 };
	}
}

/* A step that was folded into another is zeroed. The focus stays a step of its own. */
static void fold_libraries(struct maker *maker)
{
	for (uint32_t index = 1; index < maker->outline.steps.len; index++)
		if (!maker->outline.steps.at[index].is_own &&
		    (maker->tree.nodes.at[index].parent || !zoom_has_path(maker->zoom)))
			fold_undivided(maker, index);
}

struct outline outline_make(struct zoom *zoom, const struct event *event)
{
	struct maker maker = { zoom, has_own_top(zoom, event) };

	/* One more for [other]. */
	maker.places = allocate(zoom->profile->funcs.len + 1, sizeof(*maker.places));
	vec_extend(&maker.outline.steps, 1);
	weight_each(weight, zoom->profile, event)
		if (zoom_counts(zoom, weight, event))
			count_stack(&maker, weight);
	if (!maker.folds_whole)
		fold_libraries(&maker);
	rank_children(&maker.outline);
	return maker.outline;
}
