/*
 * What the user's own lines spend in libraries. Each sample belongs to its innermost own line, to
 * the function that this line calls, and to the place where that call ends up.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/zoom.h"

/* The definition in which the library call of the stack's innermost own line ends up, or NULL. */
const struct func *via_end(const struct profile *profile, const struct stack *stack);
/* Gives the byvia rows of the event's samples that the zoom keeps, the costliest first. */
void via_rows_put(const struct zoom *zoom, const struct event *event, struct row_sink sink);
