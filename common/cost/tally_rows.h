/* The cost rows, from a tally's sums. */
#pragma once

#include "common/cost/tally.h"

/* Gives a row for each subject that has a cost: by kind, and then the most self cost first. */
void tally_rows_put(const struct tally *tally, struct row_sink sink);
