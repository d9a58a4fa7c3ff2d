/* The focused functions' source as a diff: every line in order, with its cost on each side. */
#pragma once

#include "diff.h"

struct listed_line {
	struct diffsrc row;     /* all but its figures */
	enum row_kind kind;     /* of the rows that have its costs */
	struct byspot old, new; /* which line it is; without a file where that side lacks it */
};

NAMED_VEC(listing, struct listed_line);

/* Empty without a focus. Lines must have been aligned. */
struct listing listing_gather(const struct diff *diff);
