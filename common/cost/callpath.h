/*
 * Expands a stack of addresses into the frames that a user sees: one for each inlined call unless
 * --no-inline was given, and "[other]" for the code that --dso leaves out.
 */
#pragma once

#include "common/cost/decisions.h"

struct expanded_node {
	uint32_t node, frames_end;
};

/* It must not move once opened. */
struct callpath {
	const struct profile *profile;
	bool every_dso;                 /* pay no heed to --dso */
	VEC(const struct addr *) addrs; /* of the stack last followed, leaf first */
	VEC(const struct loc *) frames; /* of the stack last expanded, outermost first */
	size_t leaf_levels;             /* how many frames the sampled instruction has */
	/* The nodes that gave `frames`. The next stack keeps those that it shares. */
	VEC(struct expanded_node) nodes;
	VEC(uint32_t) missing;
	/* Made-up rows for "[other]". Each has the index after the last real row of its kind. */
	struct {
		struct dso dso;
		struct addr addr;
		struct func func;
		struct loc loc;
	} other;
};

void callpath_open(struct callpath *path, const struct profile *profile);
/* Fills `addrs`. Frames outside --dso become "[other]", so that no call is made up. */
void callpath_follow(struct callpath *path, const struct stack *stack);
/* Fills `frames`, by the same rule. */
void callpath_expand(struct callpath *path, const struct stack *stack);
/*
 * The function that the call at `site` names, if the next frame is another one: a stack lacks the
 * frame of a function that ended in a tail call. Otherwise NULL.
 */
const char *called_through(const struct loc *site, const struct loc *callee);

static inline enum position callpath_position(const struct callpath *path, size_t frame)
{
	size_t level = path->frames.len - 1 - frame;

	return !level ? AT_SELF : level < path->leaf_levels ? AT_INLINED : AT_CALLER;
}
