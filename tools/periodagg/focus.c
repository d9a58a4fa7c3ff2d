#include "focus.h"

#include "common/cost/definition.h"

bool zoom_is_wanted(const struct profile *profile)
{
	return profile_selects(profile, "focus") || profile_selects(profile, "exclude");
}

void zoom_expand(struct zoom *zoom, const struct stack *stack)
{
	zoom->frames.len = 0;
	for (uint32_t i = 0; i < stack->frames.count; i++)
		for (const struct loc *loc = profile_innermost(stack_addr(zoom->profile, stack, i),
							       zoom->no_inline);
		     loc; loc = loc->outer)
			vec_add(&zoom->frames, loc);
}

/* An exclusion looks at whole stacks; a focus only below the one before it. */
static struct advance start_of(const struct advance *advance, bool excluding)
{
	return excluding ? (struct advance){ 0 } : *advance;
}

static void survey(struct zoom *zoom, bool excluding)
{
	struct numbering lines = { 0 };

	memset(zoom->seen_funcs, 0, zoom->profile->funcs.len * sizeof(bool));
	zoom->seen_lines.len = 0;
	vec_each_ptr(stack, &zoom->profile->stacks) {
		struct advance from = start_of(&zoom->stacks.at[stack->key.index], excluding);
		const struct loc *loc;

		if (zoom->stacks.at[stack->key.index].dropped)
			continue;
		zoom_expand(zoom, stack);
		for (size_t i = from.next_line; (loc = zoom_frame(zoom, i)); i++) {
			zoom->seen_funcs[loc->func->key.index] |= i >= from.next_function;
			if (loc->file && loc->line != NONE &&
			    numbering_intern(&lines, (uintptr_t)loc) == zoom->seen_lines.len)
				vec_add(&zoom->seen_lines, loc);
		}
	}
	numbering_release(&lines);
}

static uint32_t find_match(const struct zoom *zoom, const struct target *target,
			   struct advance from)
{
	const struct loc *loc;

	for (uint32_t i = target->funcs ? from.next_function : from.next_line;
	     (loc = zoom_frame(zoom, i)); i++)
		if (target->funcs ? target->funcs[loc->func->key.index]
				  : loc->file == target->file && loc->line == target->line)
			return i;
	return NO_INDEX;
}

static void narrow(struct zoom *zoom, const struct target *target, bool excluding)
{
	vec_each_ptr(stack, &zoom->profile->stacks) {
		struct advance *advance = &zoom->stacks.at[stack->key.index];
		uint32_t match;

		if (advance->dropped)
			continue;
		zoom_expand(zoom, stack);
		match = find_match(zoom, target, start_of(advance, excluding));
		if (excluding || match == NO_INDEX)
			advance->dropped = excluding == (match != NO_INDEX);
		else /* a line of the function just named is in the same frame */
			*advance = (struct advance){ match, match + !target->funcs, match + 1 };
	}
}

static int apply_all(struct zoom *zoom, const char *option)
{
	bool excluding = text_is(option, "exclude");

	vec_each_ptr(select, &zoom->profile->selects) {
		struct target target;

		if (!text_is(select->option, option))
			continue;
		/* Excluding one function must not make the next one's name an error. */
		if (!excluding || !zoom->surveyed_whole)
			survey(zoom, excluding);
		zoom->surveyed_whole = excluding;
		if (target_resolve(zoom, select, &target) < 0)
			return -1;
		if (target.funcs || target.file)
			narrow(zoom, &target, excluding);
		if (!excluding) {
			zoom->has_focus = true;
			zoom->ends_in_line = !target.funcs;
		}
		free(target.funcs);
	}
	return 0;
}

int zoom_apply(struct zoom *zoom, struct profile *profile)
{
	zoom->profile = profile;
	zoom->no_inline = profile_selects(profile, "no-inline");
	zoom->definitions = definitions_of(profile);
	zoom->seen_funcs = xcalloc(profile->funcs.len, sizeof(bool));
	vec_each_ptr(stack, &profile->stacks)
		vec_add(&zoom->stacks, (struct advance){ .dropped = true });
	vec_each(weight, &profile->weights)
		zoom->stacks.at[weight->stack->key.index].dropped = false;
	if (apply_all(zoom, "focus") < 0 || apply_all(zoom, "exclude") < 0)
		return -1;
	vec_each(weight, &profile->weights) {
		struct amount *sampled = &profile->sampled.at[weight->event->key.index];

		if (!zoom->stacks.at[weight->stack->key.index].dropped)
			continue;
		*sampled = (struct amount){ sampled->period - weight->amount.period,
					    sampled->count - weight->amount.count };
		weight->amount = (struct amount){ 0 };
	}
	return 0;
}

void zoom_release(struct zoom *zoom)
{
	free(zoom->definitions);
	free(zoom->seen_funcs);
	vec_release(&zoom->stacks);
	vec_release(&zoom->frames);
	vec_release(&zoom->seen_lines);
}
