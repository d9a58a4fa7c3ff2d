/*
 * Sorts threads into pools, and gives the rows of cost by thread and by pool. A pool is the threads
 * that do one job, as their names tell. The program's main thread is a pool of its own, and threads
 * that only wait are kept apart from busy threads of the same name.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/threads.h"
#include "common/cost/zoom.h"

struct pools {
	GROUPS(struct thread_pool) all;
	uint32_t *of_thread; /* by sampled thread: an index, or NO_INDEX if it has no cost */
	bool by_line;        /* there are waits, or a second thread matters */
};

/* Groups the threads by the samples that the zoom keeps. */
void pools_find(struct pools *pools, const struct threads *threads, const struct zoom *zoom);
/* The pool of a sampled thread; NULL if that has no cost. */
const struct thread_pool *pool_of(const struct pools *pools, uint32_t thread);
/* What a pool's threads share: "pool-*-thread-*" for "pool-1-thread-7". The name may be NULL. */
const char *pool_name(const char *thread_name);
/* Gives the bythread and bypool rows of one event. */
void thread_rows_put(const struct pools *pools, const struct threads *threads,
		     const struct zoom *zoom, const struct event *event, struct row_sink sink);
