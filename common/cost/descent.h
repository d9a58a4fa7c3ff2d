/* Under a focus: the next function down that is worth a look, found from the edge rows alone. */
#pragma once

#include "common/cost/profile.h"

/* True if one call takes so much of a function's cost that there is nothing to choose. */
static inline bool is_undivided(uint64_t call, uint64_t function)
{
	return percent(call, function) >= 80.0;
}

struct descent {
	const struct func *func;
	size_t calls; /* how many lead to it, the first included */
};

/*
 * Follows a call inward for as long as each function hands nearly all of its cost to one call.
 * It ends where the cost divides or is spent, and never in a function without a name.
 */
struct descent descend(const struct profile *profile, const struct bycall *call);
