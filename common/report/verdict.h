/* What a diff comes to, in the same words for every writer and for the gate. */
#pragma once

#include "common/cost/profile.h"

/* "Slower by 12.0% (1.00 s to 1.12 s a run, 5 runs a side)." It gives elapsed time too, if that
 * tells another story than CPU time. */
const char *verdict_sentence(const struct profile *profile, const struct diffall *all);
/* What would not have shown, and what had to be assumed; NULL if there is nothing to add. */
const char *verdict_caveat(const struct diffall *all);
/* Why there is no verdict, and after a semicolon what would give one. NULL for no known doubt. */
const char *verdict_doubt(enum diff_doubt doubt);
/* What follows an amount: "of cycles". NULL for CPU time alone, which goes without saying. */
const char *verdict_event(const struct profile *profile, const struct diffall *all);
