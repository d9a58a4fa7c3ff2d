#include "runs.h"

#include "common/cost/tally_rows.h"
#include "common/cost/via.h"

enum { KEY_WORDS = 12 };

int runs_take(void *context, const struct row *row, const struct sample *sample,
	      const struct sample_refs *refs)
{
	const struct repeat *run = refs->thread ? refs->thread->run : NULL;
	struct runs *runs = context;

	(void)row;
	runs->has_strays |= !run;
	if (text_is(refs->event->name, WALL_NAME)) {
		threads_weigh(&runs->wall, sample, refs);
		return 0;
	}
	if (!run)
		return 0;
	vec_extend(&runs->weights, run->key.index + 1);
	vec_add(&runs->weights.at[run->key.index],
		(struct weight){ refs->event, refs->stack, sample->amount });
	return 0;
}

int runs_check(struct runs *runs, const struct profile *profile)
{
	runs->count = MAX(profile->runs.len, 1);
	vec_extend(&runs->weights, runs->count + 1);
	if (runs->count > 1 && runs->has_strays)
		return msg_error("%s: some samples are in none of the stream's runs; merge every "
				 "stream with addrcollect --runs",
				 profile->name);
	if (runs->count == 1 || profile->any_sample)
		return 0;
	return msg_error("%s: the stream has several runs but not their samples, which tell them "
			 "apart; keep the sample rows (--fold makes them few)",
			 profile->name);
}

/* A row is known by its kind and the columns after its cost. Returns the key's length. */
static size_t key_of(enum row_kind kind, const struct cost *row, uint64_t *key)
{
	size_t rest = schemas[kind].size - sizeof(*row);

	key[0] = kind;
	memcpy(key + 1, row + 1, rest);
	return sizeof(*key) + rest;
}

static void keep_row(void *context, enum row_kind kind, const void *record)
{
	const uint64_t compared = KIND(ROW_BYFUNC) | KIND(ROW_BYDEF) | KIND(ROW_BYSPOT) |
				  KIND(ROW_BYOWN) | KIND(ROW_BYVIA);
	const struct cost *row = record;
	struct runs *runs = context;
	uint64_t key[KEY_WORDS];
	size_t first;

	if (!(compared & KIND(kind)))
		return;
	first = (runs->count + 1) * table_intern(&runs->keys, key, key_of(kind, row, key));
	vec_extend(&runs->costs, first + runs->count + 1);
	runs->costs.at[first + runs->current] = (struct run_costs){ row->self, row->total };
}

/* The cost layer is asked about a profile that has one run's samples at a time. */
static void sum_each_run(struct runs *runs, const struct profile *profile,
			 const struct event *event)
{
	const struct row_sink sink = { keep_row, runs };
	struct profile one = *profile;
	struct tally tally;
	struct zoom all;

	tally_open(&tally, &one);
	zoom_open(&all, &one);
	for (runs->current = 0; runs->current <= runs->count; runs->current++) {
		one.weights.at = runs->weights.at[runs->current].at;
		one.weights.len = runs->weights.at[runs->current].len;
		if (runs->current < runs->count)
			vec_add(&runs->totals, zoom_amount(&all, event));
		tally_sum(&tally, &all, event);
		tally_rows_put(&tally, sink);
		via_rows_put(&all, event, sink);
	}
	zoom_release(&all);
	tally_release(&tally);
}

void runs_sum(struct runs *runs, const struct profile *profile, const struct total *total)
{
	table_release(&runs->keys);
	runs->costs.len = runs->totals.len = runs->longest.len = 0;
	if (text_is(total->event->name, WALL_NAME) && runs->wall.weights.len) {
		vec_extend(&runs->longest, runs->count);
		wall_deal(&runs->wall, profile, runs->count, runs->weights.at, runs->longest.at);
	}
	if (runs->count > 1 || runs->longest.len)
		sum_each_run(runs, profile, total->event);
	else
		vec_add(&runs->totals, total->selected);
}

static struct amount part_of(const struct run_costs *costs, bool total)
{
	return total ? costs->total : costs->self;
}

/* NULL for a row that the runs do not add up to, such as a sum that the diff has made itself. */
static const struct run_costs *costs_of(const struct runs *runs, enum row_kind kind,
					const struct cost *row)
{
	uint64_t key[KEY_WORDS], period = 0;
	uint32_t index =
		runs->costs.len ? table_find(&runs->keys, key, key_of(kind, row, key)) : NO_INDEX;

	if (index == NO_INDEX)
		return NULL;
	for (size_t run = 0; run <= runs->count; run++)
		period += runs->costs.at[index * (runs->count + 1) + run].total.period;
	return period == row->total.period ? &runs->costs.at[index * (runs->count + 1)] : NULL;
}

static uint64_t fraction_of(uint64_t sum, uint64_t part, uint64_t whole)
{
	return whole ? (uint64_t)((long double)sum * ((long double)part / (long double)whole)) : 0;
}

/* Deals a sum out to the runs in proportion to their totals, and loses none of it. */
static void add_in_proportion(const struct runs *runs, struct amount sum, struct amount *by_run)
{
	uint64_t left = 0;

	vec_each(total, &runs->totals)
		left += total->period;
	for (size_t run = 0; run + 1 < runs->count; run++) {
		uint64_t period = runs->totals.at[run].period;
		struct amount part = { fraction_of(sum.period, period, left),
				       fraction_of(sum.count, period, left) };

		amount_add(&by_run[run], part);
		sum = (struct amount){ sum.period - part.period, sum.count - part.count };
		left -= period;
	}
	amount_add(&by_run[runs->count - 1], sum);
}

void runs_add(const struct runs *runs, enum row_kind kind, const struct cost *row, bool total,
	      struct amount *by_run)
{
	const struct run_costs *costs = row ? costs_of(runs, kind, row) : NULL;

	if (row && !costs)
		add_in_proportion(runs, total ? row->total : row->self, by_run);
	for (size_t run = 0; costs && run < runs->count; run++)
		amount_add(&by_run[run], part_of(&costs[run], total));
}

void runs_release(struct runs *runs)
{
	vec_each(weights, &runs->weights)
		vec_release(weights);
	vec_release(&runs->weights);
	table_release(&runs->keys);
	vec_release(&runs->costs);
	vec_release(&runs->totals);
	vec_release(&runs->longest);
	threads_release(&runs->wall);
}
