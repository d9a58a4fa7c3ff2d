/*
 * The call tree, made short enough to read: a run of library frames is one step, and a recursive
 * call goes back to the step that it repeats. It starts at the zoom's focus, if there is one.
 */
#pragma once

#include "common/cost/shares.h"
#include "common/cost/zoom.h"

/* The calls of one function from one line. Step 0 is the root, which stands for no call. */
struct outline_step {
	const struct func *func; /* a definition; of a run, the first */
	const struct loc
		*site; /* the calling line; NULL at the top, after a whole run, or unknown */
	bool is_run, is_own;
	struct amount total;
	struct amount recursive; /* the part that came through the function again */
	struct amount rest;      /* what no child has: self, unless this is a run */
	struct shares ends;      /* of a run: where in the libraries its rest is spent */
	const struct func *last; /* of a run that ends where its cost divides; otherwise NULL */
	VEC(uint32_t) children;  /* the costliest first */
};

struct outline {
	VEC(struct outline_step) steps;
};

/*
 * If the focus is on library code, or no code is the user's own, a run ends where its cost divides
 * or goes into another binary. Not every step is then a child of another: walk from step 0.
 */
struct outline outline_make(struct zoom *zoom, const struct event *event);
void outline_release(struct outline *outline);
