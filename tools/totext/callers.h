/* --callers: the own lines that reach a function. */
#pragma once

#include "common/cost/zoom.h"
#include "report.h"

/* For one event. `funcs` marks the function that `words` names. */
void write_own_callers(struct report *report, struct zoom *zoom, const struct total *total,
		       const char *words, const bool *funcs);
