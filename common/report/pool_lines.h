/* Each pool of threads with the lines where it runs and waits. */
#pragma once

#include "common/cost/profile.h"

struct pool_line {
	const char *file; /* NULL for what no own line leads to */
	uint64_t line;
	const char *function; /* there, where the samples end */
	uint64_t running, waiting;
	const char *wait; /* the call in which it waits most, or NULL */
	uint64_t wait_period;
};

struct pool_lines {
	const struct thread_pool *pool;
	uint64_t running, waiting;
	VEC(struct pool_line) lines; /* the longest first */
};

struct pool_list {
	struct pool_lines *at;
	size_t len, cap;
};

/* The main thread first, and those that only wait last; otherwise the busiest first. */
struct pool_list pool_list_gather(const struct profile *profile, const struct event *event);
void pool_list_release(struct pool_list *list);
/* "main thread", "thread io", "8 threads worker-*", "process ld" or "cc1, 40 processes". */
const char *pool_title(const struct profile *profile, const struct thread_pool *pool);
/* "1.40 s elapsed; main thread 300 ms on CPU, 1.10 s waiting", or NULL if the event has no pools.
 */
const char *pool_headline(const struct profile *profile, const struct total *total);
/* The total of the event `wall`, if the stream has it by pool; else NULL. */
const struct total *wall_total(const struct profile *profile);
