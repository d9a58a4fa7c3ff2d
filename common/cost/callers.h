/* The user's own lines from which a function is reached, however many library calls lie between. */
#pragma once

#include "common/cost/shares.h"
#include "common/cost/zoom.h"

struct caller {
	/*
	 * NULL for what comes from no own code. Where its line is NONE, as for every call in a
	 * JavaScript profile, the row stands for its function; its file may then be NULL.
	 */
	const struct loc *line;
	struct amount amount;
	/*
	 * What the line called: a library function, or the function itself. Without a line, the
	 * function's direct callers instead; NULL where the stack has none.
	 */
	struct shares ways;
};

struct callers {
	VEC(struct caller) rows; /* the costliest first */
	struct amount total;     /* the function's, and the sum of the rows */
};

/*
 * `funcs` marks the function by index, as funcs_named does. A sample counts once: for the nearest
 * own line above its outermost call of the function, and inside the focus if it has a call there.
 * Arcs tell only the direct callers, own or not; in a mutual recursion their rows overlap.
 */
struct callers callers_find(struct zoom *zoom, const struct event *event, const bool *funcs);
void callers_release(struct callers *callers);
