#include "activity.h"

/* Buckets widen until the cells are few enough to open quickly, or the buckets too few to use. */
enum { MOST_BUCKETS = 250, FEW_BUCKETS = 40, MOST_CELLS = 300000 };
/* The page's numbers are doubles, which hold no more than this exactly. */
#define LONGEST_AXIS (UINT64_C(1) << 52)

/* The samples are played once, so grids of every width that might be needed are filled together. */
struct summer {
	const struct timeline *timeline;
	uint64_t origin;
	VEC(uint32_t) track_of;          /* by thread */
	VEC(struct activity_grid) grids; /* the finest first */
	size_t finest;                   /* that still has few enough cells */
};

static void list_tracks(struct summer *summer, struct activity_grid *grid)
{
	vec_each(thread, &summer->timeline->threads.all) {
		struct thread_track *track = group_of(&grid->tracks, KEY(thread->tid), thread->tid);

		if (thread->row &&
		    (!track->thread || thread->row->key.index > track->thread->key.index))
			track->thread = thread->row;
		vec_add(&summer->track_of, (uint32_t)(track - grid->tracks.at));
	}
}

/* Buckets begin at round times after the origin, so that a range is short to type. */
static void add_grids(struct summer *summer, struct activity_grid grid)
{
	uint64_t first = summer->timeline->extent.range.from - summer->origin,
		 last = summer->timeline->extent.range.to - 1 - summer->origin;

	for (uint64_t step = 1; !summer->grids.len || grid.buckets.count > FEW_BUCKETS;
	     step = round_step(step + 1)) {
		grid.buckets = (struct grid){ first - first % step, step,
					      (size_t)MIN(last / step - first / step + 1,
							  MOST_BUCKETS + 1) };
		if (grid.buckets.count <= MOST_BUCKETS)
			vec_add(&summer->grids, grid);
	}
}

static void add_to_grid(struct activity_grid *grid, struct cell_key key, struct time_range time,
			struct amount amount)
{
	struct cell *cell;

	if (grid->buckets.step) {
		key.bucket = (uint32_t)grid_index(grid->buckets, time.from);
		key.reach = (uint32_t)grid_index(grid->buckets, time.to - 1) - key.bucket;
	}
	cell = group_of(&grid->cells,
			KEY(pair_key(key.event, key.track),
			    pair_key(key.stack, key.bucket << 16 | key.reach)),
			key);
	amount_add(&cell->amount, amount);
	if (key.reach) {
		cell->head += grid_overlap(grid->buckets, key.bucket, time);
		cell->tail += grid_overlap(grid->buckets, key.bucket + key.reach, time);
	}
}

static int add_moment(void *context, const struct moment *moment)
{
	struct summer *summer = context;
	const struct cell_key key = { moment->event->key.index, summer->track_of.at[moment->thread],
				      moment->stack->key.index };
	uint64_t from = moment->time - summer->origin,
		 length = moment->is_wait ? MAX(moment->amount.period, 1) : 1;

	for (size_t i = summer->finest; i < summer->grids.len; i++)
		add_to_grid(&summer->grids.at[i], key, (struct time_range){ from, from + length },
			    moment->amount);
	if (summer->finest + 1 < summer->grids.len &&
	    summer->grids.at[summer->finest].cells.len > MOST_CELLS) {
		groups_release(&summer->grids.at[summer->finest].cells);
		summer->finest++;
	}
	return 0;
}

/* Several runs have no one beginning for --time to count from. */
static bool has_axis(const struct timeline *timeline, uint64_t origin)
{
	struct time_range all = timeline->extent.range;

	return timeline->extent.any && !timeline->lacks_times && timeline->profile->runs.len <= 1 &&
	       all.to - origin < LONGEST_AXIS && all.to < UINT64_MAX - LONGEST_AXIS;
}

int activity_sum(struct activity_grid *grid, struct timeline *timeline)
{
	struct summer summer = { timeline, time_origin(timeline->profile, &timeline->extent) };

	*grid = (struct activity_grid){ timeline->profile, .buckets.count = 1 };
	list_tracks(&summer, grid);
	if (has_axis(timeline, summer.origin))
		add_grids(&summer, *grid);
	else
		vec_add(&summer.grids, *grid);
	if (timeline_play(timeline, NULL, add_moment, &summer) < 0)
		return -1;
	*grid = summer.grids.at[summer.finest];
	/* Neighbours then differ little, which data.h makes short. */
	vec_rank(cell, &grid->cells, pair_key(cell->key.event, cell->key.track),
		 pair_key(cell->key.stack, cell->key.bucket), cell->key.reach);
	return 0;
}
