#include "common/report/gaps.h"

uint64_t gaps_reached(const struct profile *profile, const struct total *total)
{
	uint64_t reached = total->selected.period;

	vec_each_ptr(gap, &profile->gaps)
		if (gap->cost.event == total->event && gap_hides_source(gap))
			reached -= MIN(reached, gap->cost.self.period);
	vec_each_ptr(cost, &profile->bydso)
		if (cost->cost.event == total->event && !cost->dso)
			reached -= MIN(reached, cost->cost.self.period);
	return reached;
}

static bool is_larger(const struct gap *a, const struct gap *b)
{
	return a->cost.self.period != b->cost.self.period
		       ? a->cost.self.period > b->cost.self.period
		       : strcmp(a->subject, b->subject) < 0;
}

static int by_costliest_group(const void *left, const void *right)
{
	const struct gap_group *a = left, *b = right;

	return a->period != b->period ? ORDER(b->period, a->period)
				      : strcmp(a->largest->subject, b->largest->subject);
}

struct gap_groups gaps_group(const struct profile *profile, const struct event *event)
{
	struct gap_groups groups = { 0 };
	struct numbering cures = { 0 };

	vec_each_ptr(gap, &profile->gaps) {
		struct gap_group *group;
		uint32_t index;

		if (gap->cost.event != event || !amount_any(gap->cost.self))
			continue;
		index = numbering_intern(&cures, (uintptr_t)gap->advice);
		vec_extend(&groups, index + 1);
		group = &groups.at[index];
		if (!group->count++ || is_larger(gap, group->largest))
			group->largest = gap;
		group->period += gap->cost.self.period;
	}
	numbering_release(&cures);
	vec_sort(&groups, by_costliest_group);
	return groups;
}
