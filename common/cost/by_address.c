#include "common/cost/by_address.h"

static uint32_t group_at(const struct zoom *zoom, const uint32_t *groups, size_t frame)
{
	return groups[zoom->path.frames.at[frame]->addr->key.index];
}

void by_address_sum(struct zoom *zoom, const struct event *event, const uint32_t *groups,
		    struct sum *sums)
{
	uint32_t stamp = 0;

	weight_each(weight, zoom->profile, event) {
		if (!zoom_counts(zoom, weight, event))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		stamp++;
		for (size_t at = zoom->path.frames.len; at-- > zoom_matched(zoom, weight->stack);) {
			uint32_t group = group_at(zoom, groups, at);

			if (group != NO_INDEX)
				sum_count(&sums[group], stamp, callpath_position(&zoom->path, at),
					  weight->amount);
		}
	}
}

/* Expands the stack. Returns how many of its frames lead through the group; 0 if none do. */
static size_t frames_through(struct zoom *zoom, const struct stack *stack, const uint32_t *groups,
			     uint32_t group)
{
	size_t at = zoom_matched(zoom, stack);

	callpath_expand(&zoom->path, stack);
	while (at < zoom->path.frames.len && group_at(zoom, groups, at) != group)
		at++;
	if (at++ == zoom->path.frames.len)
		return 0;
	while (at < zoom->path.frames.len && zoom->path.frames.at[at]->outer)
		at++;
	return at;
}

struct trace by_address_trace(struct zoom *zoom, const struct event *event, const uint32_t *groups,
			      uint32_t group, bool to_callee)
{
	uint64_t *periods = allocate(zoom->profile->funcs.len, sizeof(*periods)), most = 0;
	const struct stack *best = NULL;
	size_t count, first;

	weight_each(weight, zoom->profile, event) {
		uint64_t *period;

		count = zoom_counts(zoom, weight, event)
				? frames_through(zoom, weight->stack, groups, group)
				: 0;
		if (!count || count + to_callee > zoom->path.frames.len)
			continue;
		period = &periods[zoom->path.frames.at[count + to_callee - 1]
					  ->func->definition->key.index];
		*period += weight->amount.period;
		if (*period >= most) {
			most = *period;
			best = weight->stack;
		}
	}
	dispose(periods);
	if (!best)
		return (struct trace){ 0 };
	first = zoom_matched(zoom, best);
	count = frames_through(zoom, best, groups, group) + to_callee - first;
	return (struct trace){ zoom->path.frames.at + first, count };
}
