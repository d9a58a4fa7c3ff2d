/* Takes a stream's rows, sends each DSO's addresses to a symbolizer, and writes the answers. */
#pragma once

#include "batch.h"

/* These return 0, or -1 after a message. */
int symbolize_row(struct batch *batch, const struct row *row);
int symbolize_finish(struct batch *batch);
