/*
 * A line on the terminal while work that has lasted over a second goes on. A lock on the terminal
 * lets one stage show it at a time.
 */
#pragma once

#include <stdatomic.h>

/* Work done so far, for the line; any unit. */
extern atomic_ulong progress_count;

/* `unit` names what progress_count counts, or is NULL. Does nothing unless stderr is a terminal. */
void progress_begin(const char *activity, const char *unit);
/* Call it before the stream's end row, so that the next stage finds the line free. */
void progress_end(void);

static inline void progress_set(unsigned long count)
{
	atomic_store_explicit(&progress_count, count, memory_order_relaxed);
}
