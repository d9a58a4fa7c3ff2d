/*
 * The call tree, made short enough to read: library frames in a row are folded into one step, and a
 * recursive call goes back to the step that it repeats. It starts at the zoom's focus, if there is
 * one.
 */
#pragma once

#include "common/cost/zoom.h"
#include "common/view/shares.h"

/* The calls of one function from one line. Step 0 is the root, which stands for no call. */
struct outline_step {
	const struct func *func; /* a definition; of folded frames, the first */
	const struct loc *site; /* the calling line; NULL at the top, after a fold, or if unknown */
	bool is_folded, is_own;
	uint64_t total;
	uint64_t recursive;      /* the part that came through the function again */
	uint64_t rest;           /* what no child has: self, unless the step is folded */
	struct shares ends;      /* where in the libraries a folded step's rest is spent */
	const struct func *last; /* of a fold that ends where its cost divides; otherwise NULL */
	VEC(uint32_t) children;  /* the costliest first */
};

struct outline {
	VEC(struct outline_step) steps;
};

/* True if one call takes so much of a function's cost that there is nothing to choose. */
static inline bool is_undivided(uint64_t call, uint64_t function)
{
	return percent(call, function) >= 80.0;
}

/*
 * If the focus is on library code, or no code is the user's own, a fold ends where its cost divides
 * or goes into another binary. Not every step is then a child of another: walk from step 0.
 */
struct outline outline_make(struct zoom *zoom, const struct event *event);
