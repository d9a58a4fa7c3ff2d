#include "common/cost/zoom.h"

void zoom_open(struct zoom *zoom, const struct profile *profile)
{
	*zoom = (struct zoom){ profile };
	callpath_open(&zoom->path, profile);
	zoom->path.every_dso = true;
}

void zoom_copy(struct zoom *zoom, const struct zoom *from)
{
	size_t funcs = from->profile->funcs.len;

	zoom_open(zoom, from->profile);
	vec_each(advance, &from->stacks)
		vec_add(&zoom->stacks, *advance);
	zoom->last = from->last;
	if (from->last.funcs)
		zoom->last.funcs = memcpy(allocate(funcs, sizeof(bool)), from->last.funcs,
					  funcs * sizeof(bool));
}

struct target zoom_target(const struct profile *profile, const struct func *func)
{
	struct target target = { .funcs = allocate(profile->funcs.len, sizeof(bool)) };

	vec_each_ptr(member, &profile->funcs)
		target.funcs[member->key.index] = member->definition == func->definition;
	return target;
}

/* Stacks that no selected sample has play no part. */
static void start(struct zoom *zoom)
{
	if (zoom->stacks.len)
		return;
	vec_each_ptr(stack, &zoom->profile->stacks)
		vec_add(&zoom->stacks, (struct advance){ .dropped = true });
	vec_each(weight, &zoom->profile->weights)
		zoom->stacks.at[weight->stack->key.index].dropped = false;
}

static bool matches(const struct target *target, const struct loc *frame)
{
	return target->funcs ? target->funcs[frame->func->key.index]
			     : frame->file == target->file && frame->line == target->line;
}

/* The first frame that a step may match. A line of the function just named is in its very frame. */
static size_t first_choice(const struct zoom *zoom, const struct stack *stack, enum step_kind kind,
			   bool is_line)
{
	if (kind == STEP_EXCLUDE || !zoom_has_path(zoom))
		return 0;
	return zoom_matched(zoom, stack) + !(is_line && zoom->last.funcs);
}

static bool is_in_reach(const struct zoom *zoom, enum step_kind kind, size_t at)
{
	return kind != STEP_CALLEE || (at && matches(&zoom->last, zoom->path.frames.at[at - 1]));
}

void zoom_each_choice(struct zoom *zoom, enum step_kind kind,
		      void (*visit)(void *context, const struct loc *frame, bool only_line),
		      void *context)
{
	start(zoom);
	vec_each_ptr(stack, &zoom->profile->stacks) {
		size_t first_function = first_choice(zoom, stack, kind, false);

		if (!zoom_keeps(zoom, stack))
			continue;
		callpath_expand(&zoom->path, stack);
		for (size_t at = first_choice(zoom, stack, kind, kind != STEP_CALLEE);
		     at < zoom->path.frames.len; at++)
			if (is_in_reach(zoom, kind, at))
				visit(context, zoom->path.frames.at[at], at < first_function);
	}
}

static uint32_t find_match(struct zoom *zoom, const struct stack *stack, enum step_kind kind,
			   const struct target *target)
{
	callpath_expand(&zoom->path, stack);
	for (size_t at = first_choice(zoom, stack, kind, !target->funcs);
	     at < zoom->path.frames.len; at++)
		if (matches(target, zoom->path.frames.at[at]) && is_in_reach(zoom, kind, at))
			return (uint32_t)at;
	return NO_INDEX;
}

void zoom_step(struct zoom *zoom, enum step_kind kind, struct target target)
{
	start(zoom);
	vec_each_ptr(stack, &zoom->profile->stacks) {
		struct advance *advance = &zoom->stacks.at[stack->key.index];
		uint32_t match;

		if (advance->dropped)
			continue;
		match = find_match(zoom, stack, kind, &target);
		if (kind == STEP_EXCLUDE)
			advance->dropped = match != NO_INDEX;
		else
			*advance = (struct advance){ match, match == NO_INDEX };
	}
	dispose(kind == STEP_EXCLUDE ? target.funcs : zoom->last.funcs);
	if (kind != STEP_EXCLUDE)
		zoom->last = target;
}

struct amount zoom_amount(const struct zoom *zoom, const struct event *event)
{
	struct amount sum = { 0 };

	weight_each(weight, zoom->profile, event)
		if (zoom_counts(zoom, weight, event))
			amount_add(&sum, weight->amount);
	return sum;
}
