#include "activity.h"

#include "common/cost/load.h"
#include "common/io/spool.h"

/* Buckets widen until the cells are few enough to open quickly, or the buckets too few to use. */
enum { MOST_BUCKETS = 250, FEW_BUCKETS = 40, MOST_CELLS = 300000 };
/* The page's numbers are doubles, which hold no more than this exactly. */
#define LONGEST_AXIS (UINT64_C(1) << 52)

int activity_take(void *context, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs)
{
	struct activity_grid *grid = context;
	uint32_t index = numbering_intern(&grid->track_keys, sample->tid);
	struct thread_track *track;

	if (!grid->spool.name && spool_open(&grid->spool) < 0)
		return -1;
	row_copy(&grid->spool, row);
	if (index == grid->tracks.len)
		vec_add(&grid->tracks, (struct thread_track){ sample->tid });
	track = &grid->tracks.at[index];
	if (refs->thread && (!track->thread || refs->thread->key.index > track->thread->key.index))
		track->thread = refs->thread;
	if (sample->time == NONE)
		grid->lacks_times = true;
	else
		time_extent_add(&grid->extent, sample_extent(grid->profile, sample, refs->stack));
	return 0;
}

/* 1, 2, 5, 10, 20... */
static uint64_t next_round_number(uint64_t number)
{
	uint64_t digit = number;

	while (digit >= 10)
		digit /= 10;
	return digit == 2 ? number / 2 * 5 : number * 2;
}

/* Buckets begin at round times after the origin, so that a range is short to type. */
static void widen_buckets(struct activity_grid *grid)
{
	uint64_t first = grid->extent.range.from - grid->origin,
		 last = grid->extent.range.to - 1 - grid->origin;

	do {
		grid->width = grid->width ? next_round_number(grid->width) : 1;
		grid->start = first - first % grid->width;
		grid->buckets = (last - grid->start) / grid->width + 1;
	} while (grid->buckets > MOST_BUCKETS);
}

static uint32_t bucket_at(const struct activity_grid *grid, uint64_t time)
{
	return (uint32_t)((time - grid->origin - grid->start) / grid->width);
}

static uint64_t period_in_bucket(const struct activity_grid *grid, uint32_t bucket,
				 struct time_range extent, struct amount amount)
{
	uint64_t from = grid->origin + grid->start + bucket * grid->width, time;

	time_range_clip((struct time_range){ from, from + grid->width }, extent, &time, &amount);
	return amount.period;
}

static bool is_too_fine(const struct activity_grid *grid)
{
	return grid->cells.len > MOST_CELLS && grid->buckets > FEW_BUCKETS;
}

static struct cell *cell_of(struct activity_grid *grid, const struct cell_key *key)
{
	uint32_t index = table_intern(&grid->cell_keys, key, sizeof(*key));

	if (index == grid->cells.len)
		vec_add(&grid->cells, (struct cell){ *key });
	return &grid->cells.at[index];
}

static int count_sample(void *context, const struct row *row, const struct sample *sample,
			const struct sample_refs *refs)
{
	struct activity_grid *grid = context;
	struct cell_key key = { refs->event->key.index,
				numbering_find(&grid->track_keys, sample->tid),
				refs->stack->key.index };
	struct time_range extent = { 0 };
	struct cell *cell;

	(void)row;
	if (is_too_fine(grid))
		return 0;
	if (grid->width) {
		extent = sample_extent(grid->profile, sample, refs->stack);
		key.bucket = bucket_at(grid, extent.from);
		key.reach = bucket_at(grid, extent.to - 1) - key.bucket;
	}
	cell = cell_of(grid, &key);
	amount_add(&cell->amount, sample->amount);
	if (key.reach) {
		cell->head += period_in_bucket(grid, key.bucket, extent, sample->amount);
		cell->tail +=
			period_in_bucket(grid, key.bucket + key.reach, extent, sample->amount);
	}
	return 0;
}

/* Neighbours then differ little, which data.h makes short. */
static int by_key(const void *left, const void *right)
{
	const struct cell_key *a = left, *b = right;
	int order = ORDER(pair_key(a->event, a->track), pair_key(b->event, b->track));

	order = order ? order : ORDER(pair_key(a->stack, a->bucket), pair_key(b->stack, b->bucket));
	return order ? order : ORDER(a->reach, b->reach);
}

/* Several runs have no one beginning for --time to count from. */
static bool has_axis(const struct activity_grid *grid)
{
	struct time_range all = grid->extent.range;

	return !grid->lacks_times && grid->profile->runs.len <= 1 &&
	       all.to - grid->origin < LONGEST_AXIS && all.to < UINT64_MAX - LONGEST_AXIS;
}

int activity_sum(struct activity_grid *grid, struct profile *profile)
{
	grid->origin = time_origin(profile, &grid->extent);
	grid->buckets = 1;
	while (grid->spool.name && (!grid->cells.len || is_too_fine(grid))) {
		if (has_axis(grid))
			widen_buckets(grid);
		table_release(&grid->cell_keys);
		grid->cells.len = 0;
		if (profile_replay(profile, &grid->spool, count_sample, grid) < 0)
			return -1;
	}
	vec_sort(&grid->cells, by_key);
	return 0;
}

void activity_release(struct activity_grid *grid)
{
	spool_release(&grid->spool);
	numbering_release(&grid->track_keys);
	vec_release(&grid->tracks);
	table_release(&grid->cell_keys);
	vec_release(&grid->cells);
}
