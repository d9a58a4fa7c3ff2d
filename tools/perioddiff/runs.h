/* One side's costs in each of its repeated runs. The stream's cost rows are only their sums. */
#pragma once

#include "common/cost/load.h"

struct weights {
	struct weight *at;
	size_t len, cap;
};

struct run_costs {
	struct amount self, total;
};

/* Zeroed, it is ready: make runs_take the `on_sample` of a struct load. */
struct runs {
	VEC(struct weights) weights; /* by run index */
	bool has_strays;             /* samples in no run */
	size_t count;                /* at least 1 */
	/* Of the event last summed, and only with several runs. */
	struct table keys;           /* of the cost rows */
	VEC(struct run_costs) costs; /* `count` for each key */
	VEC(struct amount) totals;
	size_t current;
};

int runs_take(void *runs, const struct row *row, const struct sample *sample,
	      const struct sample_refs *refs);
/* Call it once the profile is loaded. Returns 0, or -1 after a message. */
int runs_check(struct runs *runs, const struct profile *profile);
void runs_sum(struct runs *runs, const struct profile *profile, const struct total *total);
/* Adds the self, or the total, of a cost row of that kind to each run's amount. `row` may be NULL.
 */
void runs_add(const struct runs *runs, enum row_kind kind, const struct cost *row, bool total,
	      struct amount *by_run);
void runs_release(struct runs *runs);
