/* Which remarks explain which loop, and where the instructions contradict them. */
#pragma once

#include "common/report/loops.h"

/* As loops_gather, with the `remarks` and `last_word` of each loop. */
struct source_loops loops_explained(const struct profile *profile, const struct total *total,
				    uint64_t top);
