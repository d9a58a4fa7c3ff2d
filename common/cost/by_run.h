/*
 * Works out the cost rows of each run of a repeated experiment, so that a diff can tell a change
 * from noise. The stream's own cost rows are only the sums over all runs.
 */
#pragma once

#include "common/cost/threads.h"

struct run_sink {
	void (*put)(void *context, size_t run, enum row_kind kind, const void *record);
	void *context;
};

/* The index of the run that a thread's samples are in; 0 in a stream without runs. */
static inline size_t run_of_thread(const struct sampled_thread *thread)
{
	return thread->row && thread->row->run ? thread->row->run->key.index : 0;
}

/*
 * Sums each run from its samples as periodagg sums them all: a total row, the by* rows but for
 * threads, and the rows of a focus. `left_out`, by sampled thread, may be NULL. Returns 0, or -1
 * after a message.
 */
int by_run_put(const struct profile *profile, const struct threads *threads, const bool *left_out,
	       const struct event *event, struct run_sink sink);
