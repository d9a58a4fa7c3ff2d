/* One side's costs in each of its repeated runs. The stream's cost rows are only their sums. */
#pragma once

#include "common/cost/load.h"
#include "wall.h"

struct run_costs {
	struct amount self, total;
};

/* Zeroed, it is ready: make runs_take the `on_sample` of a struct load. */
struct runs {
	VEC(struct weights) weights; /* by run index, and then wall's threads that only wait */
	struct threads wall;         /* its samples, until they are dealt out */
	bool has_strays;             /* samples in no run */
	size_t count;                /* at least 1 */
	/* Of the event last summed, and only with several runs or for wall. */
	struct table keys;           /* of the cost rows */
	VEC(struct run_costs) costs; /* `count` + 1 for each key */
	VEC(struct amount) totals;
	VEC(struct amount) longest; /* for wall: of each run, its longest-lived thread */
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
