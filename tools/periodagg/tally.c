/* The cost rules, applied to one stack at a time. Declared in tally.h. */
#include "tally.h"

enum role { ROLE_SELF, ROLE_INLINED, ROLE_CALLER };

/* A stack is walked innermost first, so a thing's first role is its strongest; no other counts. */
static inline void count(struct tally *tally, uint32_t thing, enum role role, struct amount amount)
{
	struct thing_sum *sum = &tally->sums.at[thing];

	if (sum->stamp == tally->stamp)
		return;
	sum->stamp = tally->stamp;
	amount_add(&sum->total, amount);
	if (role != ROLE_CALLER)
		amount_add(role == ROLE_SELF ? &sum->self : &sum->inlined, amount);
}

static void count_leaf(struct tally *tally, const struct plan *plan, struct amount amount)
{
	for (uint32_t i = 0; i < plan->count; i++)
		count(tally, tally->steps.at[plan->first + i],
		      i < plan->own_count ? ROLE_SELF : ROLE_INLINED, amount);
}

static void count_caller(struct tally *tally, const struct plan *plan, struct amount amount)
{
	for (uint32_t i = 0; i < plan->count; i++)
		count(tally, tally->steps.at[plan->first + i], ROLE_CALLER, amount);
}

static uint32_t innermost_own_line(const struct tally *tally, const struct frames *frames)
{
	for (uint32_t i = 0; i < frames->count; i++)
		if (tally->plans.at[frames->addr[i]].own_line != NO_INDEX)
			return tally->plans.at[frames->addr[i]].own_line;
	return tally->no_own_line;
}

static void count_stack(struct tally *tally, const struct frames *frames, struct amount amount)
{
	const struct plan *callee = &tally->plans.at[frames->addr[0]];
	/* A call has the role that its callee has. */
	enum role call_role = callee->inner == callee->outer ? ROLE_SELF : ROLE_INLINED;

	tally->stamp++;
	count(tally, innermost_own_line(tally, frames), ROLE_SELF, amount);
	count_leaf(tally, callee->broken_down ? callee : &tally->other, amount);
	for (uint32_t i = 1; i < frames->count; i++) {
		const struct plan *caller = &tally->plans.at[frames->addr[i]];

		if (caller->broken_down && callee->broken_down)
			count(tally, tally_call(tally, caller, callee), call_role, amount);
		count_caller(tally, caller, amount);
		callee = caller;
		call_role = ROLE_CALLER;
	}
}

void tally_event(struct tally *tally, const struct event *event)
{
	vec_each(sum, &tally->sums)
		*sum = (struct thing_sum){ 0 };
	tally->stamp = 0;
	vec_each(weight, &tally->profile->weights)
		if (weight->event == event && amount_any(weight->amount))
			count_stack(tally, &weight->stack->frames, weight->amount);
}
