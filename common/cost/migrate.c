#include "common/cost/migrate.h"

/* Before there were edge rows, the bycall rows served in every role. */
static void add_edges(struct event_rows *rows, struct profile *profile)
{
	for (enum edge_role role = EDGE_INTO; role <= EDGE_INSIDE; role++)
		vec_each_ptr(call, &rows->bycall)
			vec_add(&rows->edges,
				arena_copy(&profile->arena, &(struct edge){ *call, role },
					   sizeof(struct edge)));
}

/* Before a diff had an outcome, its verdict was all, and came from sampling noise alone. */
static void add_outcome(struct diffall *all)
{
	if (all->change.margin == NONE && all->by == BASIS_PERIOD)
		all->outcome = all->change.verdict == VERDICT_GREW     ? OUTCOME_SLOWER
			       : all->change.verdict == VERDICT_SHRANK ? OUTCOME_FASTER
								       : OUTCOME_UNCHANGED;
}

void migrate_rows(struct event_rows *rows, struct profile *profile)
{
	if (!profile->bydef.len)
		rows->rows[ROW_BYDEF] = rows->rows[ROW_BYFUNC];
	if (profile->foci.len && !profile->edges.len)
		add_edges(rows, profile);
	vec_each_ptr(all, &rows->diffall)
		add_outcome(all);
}
