/* Each pool of threads with the lines where it runs and waits. */
#pragma once

#include "common/cost/profile.h"

struct pool_line {
	const char *file; /* NULL for what no own line leads to */
	uint64_t line;
	const char *function; /* there, where the samples end */
	uint64_t running, waiting;
	VEC(const struct bypool *) waits;
};

struct pool_lines {
	const struct thread_pool *pool;
	uint64_t running, waiting;
	uint64_t busy;                  /* as in bypool */
	GROUPS(struct pool_line) lines; /* the longest first */
};

struct pool_list {
	GROUPS(struct pool_lines) all;
};

/* The main thread first, and those that only wait last; otherwise the busiest first. */
struct pool_list pool_list_gather(const struct profile *profile, const struct event *event);
/* "main thread", "thread io", "8 threads worker-*", "process ld" or "cc1, 40 processes". */
const char *pool_title(const struct profile *profile, const struct thread_pool *pool);
/* The call in which the row waits, or "for a CPU". */
const char *wait_name(const struct bypool *row);
/* The time of the threads that only wait. */
uint64_t idle_period(const struct profile *profile, const struct event *event);
/* Whether it is the CPU time, which the tables of `wall` show too. */
bool is_within_wall(const struct profile *profile, const struct total *total);
/* The total of the event `wall`, if the stream has it by pool; else NULL. */
const struct total *wall_total(const struct profile *profile);
/* "1.0 cores busy", from the time that all threads ran during a period. */
const char *busy_phrase(uint64_t busy, uint64_t period);
