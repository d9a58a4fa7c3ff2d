/* Which remarks explain which loop, and where the instructions contradict them. */
#pragma once

#include "common/report/source_loop.h"

/* Sets `remarks` and `last_word` of each of the event's loops. */
void loops_explain(struct source_loops *loops, const struct profile *profile,
		   const struct event *event);
