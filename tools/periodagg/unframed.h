/* The samples whose frame-pointer stacks may have lost callers. */
#pragma once

#include "common/cost/zoom.h"

/* For each stack node, the DSO of the innermost frame that may have lost its caller, or NULL. */
const struct dso **unframed_culprits(const struct profile *profile);
/* Writes an unframed row for each DSO that is the culprit of some of the event's samples. */
void unframed_write(const struct dso **culprits, const struct zoom *zoom, const struct event *event,
		    struct out *out);
