/* A stack as the exports see it: through inlined calls, and under periodagg's selection. */
#pragma once

#include "common/cost/profile.h"

/* It must not move once opened. */
struct callpath {
	const struct profile *profile;
	VEC(const struct loc *) frames; /* of the stack last expanded, outermost first */
	bool no_inline;
	VEC(bool) broken_down; /* by DSO index */
	/* Stands for a leaf outside --dso. Each one's index is the one after its kind's last. */
	struct {
		struct dso dso;
		struct addr addr;
		struct func func;
		struct loc loc;
	} other;
};

void callpath_open(struct callpath *path, const struct profile *profile);
/* The address at a depth of a stack: NULL if --dso leaves it out, and "[other]" for such a leaf. */
const struct addr *callpath_addr(const struct callpath *path, const struct stack *stack,
				 uint32_t depth);
void callpath_expand(struct callpath *path, const struct stack *stack);
void callpath_release(struct callpath *path);

/* The event with the most samples. If there are others, it says so. */
const struct event *export_event(const struct profile *profile, const char *format);
