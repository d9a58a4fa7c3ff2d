/*
 * Some formats, such as callgrind's, have no stacks, but only the summed cost of each call: the arc
 * rows. This makes one event's arcs into a graph of functions.
 */
#pragma once

#include "common/cost/zoom.h"

/* What one address of a function cost: by itself, or in its calls of one function. */
struct graph_link {
	const struct addr *addr;
	uint32_t from, to; /* indexes of nodes; `to` is NO_INDEX for the address's own cost */
	uint64_t period;
};

/* A function. A recursive one has two nodes: its outermost calls, and all the inner ones. */
struct graph_node {
	const struct addr *addr; /* its entry if that is known, or else any of its addresses */
	enum nesting nesting;
	uint32_t first_link, end_link;
};

struct call_graph {
	VEC(struct graph_node) nodes;
	VEC(struct graph_link) links; /* in the order of the nodes that they are from */
	uint64_t whole;               /* the sum of the own costs */
};

/*
 * Nodes that can all reach each other form one group. Groups are numbered so that no link leads to
 * a higher one.
 */
struct graph_groups {
	uint32_t *of_node;
	VEC(uint32_t) nodes; /* from the lowest group up */
};

/* The graph is empty if the event has no arcs. */
struct call_graph call_graph_make(const struct profile *profile, const struct event *event);
void call_graph_release(struct call_graph *graph);
/* `left_out`, by link, may be NULL. */
struct graph_groups graph_groups_find(const struct call_graph *graph, const bool *left_out);
void graph_groups_release(struct graph_groups *groups);

/* Arcs are sums over the whole recording, so they are true only if the zoom keeps every sample. */
bool arcs_fit_samples(const struct zoom *zoom);

/* Only exact counts have arcs, and there each occurrence is a sample. */
static inline struct amount counted(uint64_t period)
{
	return (struct amount){ period, period };
}
