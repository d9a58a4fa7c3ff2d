/* The bycause rows: blocked time by own line, and by the own line of what it waited for. */
#pragma once

#include "common/cost/pools.h"

struct caused {
	struct weight weight;
	uint32_t thread;           /* its index in struct threads */
	const struct cause *cause; /* or NULL */
};

/* Zeroed, it is empty. */
struct causes {
	GROUPS(struct caused) waits;
};

/* Where a stack stands: its own line, or without one the function in which it ends. */
struct stand {
	const char *file;
	uint64_t line;
	const char *function;
};

/* Takes a sample of an event that tells its waits apart. */
void causes_take(struct causes *causes, const struct profile *profile, struct amount amount,
		 const struct sample_refs *refs, uint32_t thread);
void causes_put(const struct causes *causes, const struct pools *pools, const struct zoom *zoom,
		const struct event *event, struct row_sink sink);

struct stand stand_of(const struct profile *profile, const struct stack *stack);
/* The cause may be NULL. */
struct blame blame_of(const struct profile *profile, const struct cause *cause);
/* The pool may be NULL. */
enum wait_kind wait_kind_of(const struct profile *profile, const struct stack *stack,
			    const struct thread_pool *pool);
/* The pool of a thread of struct threads, or NULL. */
const struct thread_pool *pool_of(const struct pools *pools, uint32_t thread);
