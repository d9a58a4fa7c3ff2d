#include "callgrind_calls.h"

/* A signal or the end of a thread leaves a few instructions in a call and in no function. */
enum { STRAY_PARTS = 1000 };

struct balance {
	uint64_t called, spent;
	bool is_inner;
};

struct ledger {
	struct numbering functions;
	VEC(struct balance) balances;
};

/* Callgrind tells that a call has ended by the stack pointer, which these move to another stack. */
static bool switches_stacks(const char *function)
{
	return text_is(function, "runtime.main") || text_is(function, "swapcontext") ||
	       text_is(function, "jump_fcontext");
}

static struct balance *balance_of(struct ledger *ledger, uint64_t function)
{
	uint32_t index = numbering_intern(&ledger->functions, function);

	vec_extend(&ledger->balances, index + 1);
	return &ledger->balances.at[index];
}

/* Calls cost no more than their function spends, and outermost calls no more than the whole run. */
static bool adds_up(const struct callgrind *profile, uint32_t event)
{
	uint64_t whole = profile->events.at[event].sum, stray = whole / STRAY_PARTS;
	struct ledger ledger = { 0 };
	bool fits = true;

	vec_each(cost, &profile->costs) {
		struct balance *caller;

		if (cost->event != event)
			continue;
		caller = balance_of(&ledger, cost->caller);
		caller->is_inner = cost->is_inner;
		fits &= !__builtin_add_overflow(caller->spent, cost->amount, &caller->spent);
		if (cost->callee != NONE)
			balance_of(&ledger, cost->callee)->called += cost->amount;
	}
	vec_each(balance, &ledger.balances)
		fits &= balance->called - MIN(balance->called, stray) <= balance->spent &&
			(balance->is_inner || balance->spent - MIN(balance->spent, stray) <= whole);
	numbering_release(&ledger.functions);
	vec_release(&ledger.balances);
	return fits;
}

enum call_trust callgrind_call_trust(const struct callgrind *profile)
{
	bool has_calls = false, is_misled = false;

	vec_each(event, &profile->events)
		if (event->sum && !event->is_exact)
			return CALLS_UNUSABLE;
	vec_each(cost, &profile->costs) {
		has_calls |= cost->callee != NONE;
		is_misled |= switches_stacks(cost->place.function);
	}
	if (!has_calls)
		return CALLS_UNUSABLE;
	/* The first event is the count of instructions, where a few strays weigh least. */
	return is_misled || !adds_up(profile, 0) ? CALLS_MISLED : CALLS_SOUND;
}
