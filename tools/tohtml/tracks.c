/* The time axis, the threads, and their samples. Declared in parts.h. */
#include <inttypes.h>

#include "common/cost/pools.h"
#include "parts.h"

static void write_axis(struct json *json, const struct activity_grid *grid)
{
	if (!grid->buckets.step) {
		json_text(json, "axis", NULL);
		return;
	}
	json_open(json, "axis", '{');
	json_number(json, "start", grid->buckets.from);
	json_number(json, "width", grid->buckets.step);
	json_number(json, "buckets", grid->buckets.count);
	json_close(json, '}');
}

/* Beside the bits of the roles: the track is a process, and its pool goes by its whole name. */
enum { IS_PROCESS = 1 << 8 };

/* By track, a bit for each role that periodagg gave a thread of that id. */
static unsigned *roles_of_tracks(const struct activity_grid *grid)
{
	unsigned *roles = allocate(grid->tracks.len + 1, sizeof(*roles));

	vec_each_ptr(row, &grid->profile->bythread) {
		uint32_t track = table_find(&grid->tracks.keys, KEY(row->tid));

		if (track != NO_INDEX && row->pool && !word_is_foreign(row->pool->role))
			roles[track] |= 1U << row->pool->role |
					(row->pool->members == MEMBERS_PROCESSES ? IS_PROCESS : 0);
	}
	return roles;
}

static void write_tracks(struct data *data, const struct activity_grid *grid)
{
	unsigned *roles = roles_of_tracks(grid);

	data_open_table(data, "tracks", "tid name pool main idle");
	for (size_t i = 0; i < grid->tracks.len; i++) {
		const struct thread_track *track = &grid->tracks.at[i];
		const char *name = track->thread ? track->thread->name : NULL;

		data_name(data, track->tid == NONE ? NULL : intern_printf("%" PRIu64, track->tid));
		data_name(data, name);
		data_name(data, name && (roles[i] & IS_PROCESS) ? name : pool_name(name));
		data_number(data, (roles[i] & 1U << POOL_MAIN) != 0);
		data_number(data, (roles[i] & ~(unsigned)IS_PROCESS) == 1U << POOL_WAITING);
	}
	data_close_table(data);
}

static void write_place(struct data *data, const struct cell_key *key)
{
	data_index(data, key->event);
	data_index(data, key->track);
	data_index(data, key->stack);
}

/* The cells of one event, track and stack that stay within their buckets. */
struct series {
	const struct cell_key *key;
	uint64_t cells, usual; /* the least period of a sample, on average over a cell */
};

static bool is_in_series(const struct series *series, const struct cell_key *key)
{
	return key->event == series->key->event && key->track == series->key->track &&
	       key->stack == series->key->stack;
}

static uint64_t mean_period(struct amount amount)
{
	return amount.count ? amount.period / amount.count : 0;
}

/* Cells come by the hundred thousand, so what a series shares is written once. */
static void write_cells(struct data *data, const struct activity_grid *grid)
{
	VEC(struct series) all = { 0 };
	const struct cell *next = grid->cells.at;

	vec_each(cell, &grid->cells) {
		struct series *series;

		if (cell->key.reach)
			continue;
		if (!all.len || !is_in_series(&all.at[all.len - 1], &cell->key))
			vec_add(&all, (struct series){ &cell->key, 0, mean_period(cell->amount) });
		series = &all.at[all.len - 1];
		series->cells++;
		series->usual = MIN(series->usual, mean_period(cell->amount));
	}
	data_open_table(data, "series", "event track stack cells usual");
	vec_each(series, &all) {
		write_place(data, series->key);
		data_number(data, series->cells);
		data_number(data, series->usual);
	}
	data_close_table(data);
	data_open_table(data, "cells", "bucket count excess");
	vec_each(series, &all)
		for (uint64_t left = series->cells; left; next++) {
			if (next->key.reach)
				continue;
			data_index(data, next->key.bucket);
			data_number(data, next->amount.count);
			data_number(data, next->amount.period - next->amount.count * series->usual);
			left--;
		}
	data_close_table(data);
}

/* The waits that reach from one bucket into another. */
static void write_crossings(struct data *data, const struct activity_grid *grid)
{
	data_open_table(data, "crossings", "event track stack bucket count period reach head tail");
	vec_each(cell, &grid->cells) {
		if (!cell->key.reach)
			continue;
		write_place(data, &cell->key);
		data_index(data, cell->key.bucket);
		data_number(data, cell->amount.count);
		data_number(data, cell->amount.period);
		data_number(data, cell->key.reach);
		data_number(data, cell->head);
		data_number(data, cell->tail);
	}
	data_close_table(data);
}

void tracks_write(struct data *data, const struct activity_grid *grid)
{
	write_axis(&data->json, grid);
	write_tracks(data, grid);
	write_cells(data, grid);
	write_crossings(data, grid);
}
