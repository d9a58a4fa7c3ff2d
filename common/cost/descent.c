#include "common/cost/descent.h"

#include "common/cost/shown.h"

/* The function that takes nearly all of this one's cost from one line, or NULL. */
static const struct func *sole_callee(const struct profile *profile, const struct event *event,
				      const struct func *func)
{
	const struct bycall *largest = NULL;
	uint64_t received = 0;

	vec_each_ptr(edge, &profile->edges) {
		const struct bycall *call = &edge->call;

		if (edge->role != EDGE_INSIDE || call->cost.event != event ||
		    call->caller->definition == call->callee->definition)
			continue;
		if (call->callee->definition == func->definition)
			received += call->cost.total.period;
		else if (call->caller->definition == func->definition &&
			 (!largest || call->cost.total.period > largest->cost.total.period))
			largest = call;
	}
	return largest && is_undivided(largest->cost.total.period, received) ? largest->callee
									     : NULL;
}

static bool is_new(struct numbering *seen, const struct func *func)
{
	uint32_t count = seen->count;

	return numbering_intern(seen, pointer_key(func->definition)) == count;
}

struct descent descend(const struct profile *profile, const struct bycall *call)
{
	struct descent descent = { call->callee, 1 };
	struct numbering seen = { 0 };
	const struct func *next;

	is_new(&seen, call->caller);
	is_new(&seen, call->callee);
	while ((next = sole_callee(profile, call->cost.event, descent.func)) &&
	       is_new(&seen, next) && !text_is(shown_name(next), UNKNOWN_NAME))
		descent = (struct descent){ next, descent.calls + 1 };
	numbering_release(&seen);
	return descent;
}
