/* Turns a tally's sums into the stream's cost rows: bydso, byfunc, byline, gap and the like. */
#pragma once

#include "common/cost/tally.h"

/* Gives a row for each subject that has a cost: by kind, and then the most self cost first. */
void tally_rows_put(const struct tally *tally, struct row_sink sink);
