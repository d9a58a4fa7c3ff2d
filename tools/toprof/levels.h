/* Costs by line and by call for callgrind, where a function's recursive calls are kept apart. */
#pragma once

#include "common/cost/callpath.h"

/* The self cost of a line or, with a callee, the cost of a call. */
struct item {
	const struct func *func, *callee;
	const char *file;
	uint64_t line, period, count;
	const struct event *event;
	bool inner, inner_callee; /* that function is already on the stack */
};

NAMED_GROUPS(items, struct item);

/* Fills `items` from the stacks. Returns false, and leaves it empty, if the cost rows will do. */
bool levels_gather(struct callpath *path, struct items *items);
