/* Where a loop of machine code stands in the source. */
#pragma once

#include "common/cost/profile.h"
#include "flow.h"

struct placer {
	const struct profile *profile;
	struct numbering files, lines;
	struct strings texts; /* by the number in `lines` */
};

struct placer placer_for(const struct profile *profile);
/* Sets the loop's frame and, in its row, the file, the lines and `inlined_from`. */
void place_loop(const struct placer *placer, const struct flow *flow, struct natural_loop *loop);
void placer_release(struct placer *placer);
