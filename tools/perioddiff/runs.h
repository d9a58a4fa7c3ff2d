/* One side's costs in each of its runs, with each function under its definition. */
#pragma once

#include "common/cost/load.h"
#include "common/cost/threads.h"

struct run_costs {
	struct amount self, total;
};

/* Zeroed, it is ready: make runs_take the `on_sample` of a struct load. */
struct runs {
	struct threads samples;
	bool has_strays; /* samples in no run */
	size_t count;    /* at least 1 */
	/* Of the event last summed. */
	struct table keys;           /* of the cost rows */
	VEC(struct run_costs) costs; /* `count` for each key */
	VEC(struct amount) totals;
	VEC(struct amount) longest; /* for wall: of each run, its longest-lived thread */
};

/* Offsets move from build to build, so a DSO's nameless functions are compared as one. */
static inline bool func_is_nameless(const struct func *func)
{
	return !func->file && text_is(func->name, UNKNOWN_NAME);
}

int runs_take(void *runs, const struct row *row, const struct sample *sample,
	      const struct sample_refs *refs);
/* Call it once the profile is loaded. These two return 0, or -1 after a message. */
int runs_check(struct runs *runs, const struct profile *profile);
int runs_sum(struct runs *runs, const struct profile *profile, const struct total *total,
	     bool drops_kernel);
/*
 * Adds to each run's amount the self, or the total, of what a cost row of that kind is about. The
 * row's own figures play no part, and it may be NULL.
 */
void runs_add(const struct runs *runs, enum row_kind kind, const struct cost *row, bool total,
	      struct amount *by_run);
