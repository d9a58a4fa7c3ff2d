#include "common/cost/outline.h"

#include "common/cost/call_tree.h"
#include "common/cost/callpath.h"
#include "common/cost/descent.h"
#include "common/cost/own.h"
#include "common/cost/via.h"

/* A step of the stack at hand. */
struct link {
	const struct loc *site, *frame;
	bool is_run, recurs;
};

struct maker {
	struct zoom *zoom;
	bool folds_whole; /* a run takes all library frames up to the next own one */
	struct outline outline;
	struct call_tree tree; /* its nodes and the steps have the same indexes */
	struct table sites;
	struct share_keys ends;
	VEC(struct link) chain;
	uint32_t *places; /* by definition: where in the chain it was put last */
};

static bool has_own_top(struct zoom *zoom, const struct event *event)
{
	vec_each(weight, &zoom->profile->weights) {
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

/* Frames without a name may be any functions, so only a run of them counts as one. */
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

	if (!link || link->is_run || link->frame->func->definition != definition)
		return false;
	if (is_nameless(definition))
		return link == vec_last(&maker->chain);
	link->recurs |= !only_seems_recursive(zoom_frame(maker->zoom, at - 1), frame);
	maker->chain.len = place + 1;
	return true;
}

/* Below a focus in a library, the kernel is to that library what a library is to the user's code.
 */
static bool is_folded(const struct maker *maker, const struct loc *frame, size_t top)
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
		bool is_run = is_folded(maker, frame, top),
		     after_run = maker->chain.len && vec_last(&maker->chain)->is_run;

		if (is_run ? after_run : go_back_to(maker, at))
			continue;
		if (maker->chain.len && !after_run && zoom_frame(maker->zoom, at - 1)->line != NONE)
			site = zoom_frame(maker->zoom, at - 1);
		if (!is_run)
			maker->places[frame->func->definition->key.index] =
				(uint32_t)maker->chain.len;
		vec_add(&maker->chain, (struct link){ site, frame, is_run });
	}
}

static uint32_t step_for(struct maker *maker, uint32_t parent, const struct link *link)
{
	const struct loc *site = link->site;
	const uint64_t where[] = { site ? pointer_key(site->file) : 0, site ? site->line : 0,
				   link->is_run };
	const struct frame_key key = { link->frame->func->definition,
				       table_intern(&maker->sites, where, sizeof(where)) };
	uint32_t index = call_tree_child(&maker->tree, parent, key, link->frame);

	if (index == maker->outline.steps.len) {
		vec_add(&maker->outline.steps, (struct outline_step){ key.what, site, link->is_run,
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
	amount_add(&step->total, weight->amount);
	vec_each(link, &maker->chain) {
		index = step_for(maker, index, link);
		step = &maker->outline.steps.at[index];
		if (link->recurs)
			amount_add(&step->recursive, weight->amount);
		amount_add(&step->total, weight->amount);
	}
	amount_add(&step->rest, weight->amount);
	if (step->is_run && maker->folds_whole)
		shares_add(&step->ends, &maker->ends, index,
			   via_end(maker->zoom->profile, weight->stack), weight->amount);
}

static int by_total(const void *left, const void *right)
{
	const struct outline_step *a = *(const struct outline_step *const *)left,
				  *b = *(const struct outline_step *const *)right;
	int order = ORDER(b->total.period, a->total.period);

	order = order ? order : ORDER(a->site ? a->site->line : 0, b->site ? b->site->line : 0);
	order = order ? order : text_order(a->func->name, b->func->name);
	return order ? order : ORDER(a, b);
}

static void sort_steps(struct outline *outline)
{
	VEC(const struct outline_step *) sorted = { 0 };

	vec_each(step, &outline->steps) {
		sorted.len = 0;
		vec_each(child, &step->children)
			vec_add(&sorted, &outline->steps.at[*child]);
		vec_sort(&sorted, by_total);
		for (size_t i = 0; i < sorted.len; i++)
			step->children.at[i] = (uint32_t)(sorted.at[i] - outline->steps.at);
		shares_sort(&step->ends);
	}
	vec_release(&sorted);
}

/* The library step of the same binary that takes nearly all of this one's cost, or NULL. */
static struct outline_step *sole_child(struct outline *outline, const struct outline_step *step)
{
	vec_each(index, &step->children) {
		struct outline_step *child = &outline->steps.at[*index];

		if (!child->is_own && !child->is_run && child->func->dso == step->func->dso &&
		    is_undivided(child->total.period, step->total.period))
			return child;
	}
	return NULL;
}

/* Makes a run of the step and of those below it, down to where the cost divides. */
static void fold_undivided(struct maker *maker, uint32_t index)
{
	struct outline *outline = &maker->outline;
	struct outline_step *run = &outline->steps.at[index], *next = sole_child(outline, run);
	struct outline_step part = *run;

	if (!next)
		return;
	*run = (struct outline_step){
		part.func, part.site, true, false, part.total, part.recursive
	};
	for (;; next = sole_child(outline, &part)) {
		run->last = part.func;
		amount_add(&run->rest, part.rest);
		shares_add(&run->ends, &maker->ends, index, part.func, part.rest);
		vec_each(child, &part.children)
			if (&outline->steps.at[*child] != next)
				vec_add(&run->children, *child);
		vec_release(&part.children);
		if (!next)
			return;
		part = *next;
		*next = (struct outline_step){ 0 };
	}
}

/* A step that was folded into a run is zeroed. The focus stays a step of its own. */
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
	vec_each(weight, &zoom->profile->weights)
		if (zoom_counts(zoom, weight, event))
			count_stack(&maker, weight);
	if (!maker.folds_whole)
		fold_libraries(&maker);
	sort_steps(&maker.outline);
	call_tree_release(&maker.tree);
	table_release(&maker.sites);
	share_keys_release(&maker.ends);
	vec_release(&maker.chain);
	dispose(maker.places);
	return maker.outline;
}

void outline_release(struct outline *outline)
{
	vec_each(step, &outline->steps) {
		vec_release(&step->ends);
		vec_release(&step->children);
	}
	vec_release(&outline->steps);
}
