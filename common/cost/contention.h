/*
 * CPU time in which threads hold each other up without sleeping: spinning at a barrier or a lock,
 * and locked instructions, which fight for a cache line. periodagg puts both into the byvia rows,
 * so a report can name them without loading any addresses.
 */
#pragma once

#include "common/cost/profile.h"

/* Finds the functions that spin. profile_decide calls it. */
void contention_decide(struct profile *profile);
/* Adds a weight to the `locked` or `spinning` column of its row, if it belongs there. */
void contention_count(struct byvia *row, const struct profile *profile,
		      const struct weight *weight);

/*
 * "spinning at an OpenMP barrier" or the like; NULL for other functions, and for NULL. A nameless
 * function of a stripped runtime is known only if the loc rows are loaded; contention_of_call does
 * not need them.
 */
const char *contention_in(const struct func *func);

/* The rest give nothing unless several threads of one process ran in the event's samples. */

/* Such words for a row that spins for at least half of its period; otherwise NULL. */
const char *contention_of_call(const struct profile *profile, const struct byvia *row);
/*
 * The period that an own line, with the library code that it calls, spends on or just after a
 * locked instruction. It reads all the event's byvia rows, so ask only about lines that are shown.
 */
uint64_t contention_on_line(const struct profile *profile, const struct event *event,
			    const char *file, uint64_t line);
