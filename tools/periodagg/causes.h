/* The bycause rows: blocked time by own line, and by the own line of what it waited for. */
#pragma once

#include "common/cost/pools.h"

struct caused {
	struct weight weight;
	uint32_t thread;           /* its index in struct threads */
	const struct cause *cause; /* or NULL */
};

/* Zeroed, it is empty. */
NAMED_GROUPS(causes, struct caused);

/* Where a stack stands: its own line, or without one the function in which it ends. */
struct stand {
	const char *file;
	uint64_t line;
	const char *function;
};

/* What is known of each stack so far. Zeroed but for `profile`, it is empty. */
struct stands {
	const struct profile *profile;
	GROUPS(struct stand) by_stack;
	GROUPS(enum wait_kind) kinds; /* by stack and pool */
};

/* Takes a sample of an event that tells its waits apart. */
void causes_take(struct causes *causes, const struct profile *profile, struct amount amount,
		 const struct sample_refs *refs, uint32_t thread);
void causes_put(const struct causes *causes, const struct pools *pools, const struct zoom *zoom,
		const struct event *event, struct row_sink sink);

struct stand stand_of(struct stands *stands, const struct stack *stack);
/* The cause may be NULL. */
struct blame blame_of(struct stands *stands, const struct cause *cause);
/* The pool may be NULL. */
enum wait_kind wait_kind_of(struct stands *stands, const struct stack *stack,
			    const struct thread_pool *pool);
