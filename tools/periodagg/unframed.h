/* The samples whose frame-pointer stacks may have lost callers. */
#pragma once

#include "common/cost/zoom.h"

/* Writes an unframed row for each DSO whose code is the first to blame for some of them. */
void unframed_write(const struct zoom *zoom, const struct event *event, struct out *out);
