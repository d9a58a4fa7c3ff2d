/*
 * Puts the cost of a call graph down to the user's own lines, so that no part counts twice. A call
 * into a library is charged what it costs, less the library's calls back into own code. Where
 * several places call a function that calls back, nothing tells whose callbacks those were, so they
 * share in proportion.
 */
#pragma once

#include "common/cost/call_graph.h"

/* It belongs to the innermost own line of `addr`, or to none if that has none. */
struct charge {
	const struct addr *addr;
	const struct addr *callee; /* an address of the function called; NULL for own cost */
	struct amount amount;
};

NAMED_VEC(charges, struct charge);

/* They add up to the graph's whole. The caller releases them. */
struct charges charges_deal(const struct call_graph *graph, const struct profile *profile);
