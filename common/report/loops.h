/* The hottest loops with their parts and reasons, chosen once for every writer. */
#pragma once

#include "common/report/loop_words.h"

/* One event's loops. With `top` a table has up to that many; with 0, the few that matter. */
struct source_loops loops_gather(const struct profile *profile, const struct total *total,
				 uint64_t top);
void loops_release(struct source_loops *loops);
