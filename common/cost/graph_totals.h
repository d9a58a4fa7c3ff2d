/*
 * Totals from a call graph. Adding up a subject's own cost and its calls would count twice what
 * comes back to it, and without stacks nothing tells how much that is. But two sums are sure to
 * count nothing twice, and the total is the larger:
 *
 *   - what the subject costs in the outermost calls of any one function, which never nest;
 *   - its own cost, and those of its calls that cannot lead back to it.
 *
 * The first is exact for a function, and the second for whatever cannot reach itself.
 */
#pragma once

#include "common/cost/call_graph.h"
#include "common/cost/subjects.h"

/* Adds a subject for each call. Returns a total for each subject, which the caller frees. */
uint64_t *graph_totals(const struct call_graph *graph, struct subjects *subjects);
