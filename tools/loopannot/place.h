/* Where a loop of machine code stands in the source. */
#pragma once

#include "common/cost/profile.h"
#include "flow.h"

struct placer {
	const struct profile *profile;
	GROUPS(const char *) texts; /* by file and line */
};

struct placer placer_for(const struct profile *profile);
/* Sets the frame and the row's file, lines and `inlined_from`. Nested loops must come first. */
void place_loop(const struct placer *placer, const struct flow *flow, struct natural_loop *loop);
