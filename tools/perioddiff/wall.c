#include "wall.h"

#include "common/cost/census.h"
#include "common/cost/facts.h"

enum { USUAL_PERIOD_NS = 1000000 };

static void ignore_row(void *context, enum row_kind kind, const void *record)
{
	(void)context, (void)kind, (void)record;
}

void wall_deal(const struct threads *threads, const struct profile *profile, size_t runs,
	       struct weights *by_run, struct amount *longest)
{
	struct amount *lives = xcalloc(threads->all.len, sizeof(*lives));
	struct table keys = { 0 };
	struct pools pools;
	struct zoom all;

	zoom_open(&all, profile);
	pools_put(&pools, threads, &all, (struct row_sink){ ignore_row });
	vec_each(entry, &threads->weights) {
		const struct sampled_thread *thread = &threads->all.at[entry->thread];
		const struct thread *row = thread->row;
		uint32_t run = row && row->run ? row->run->key.index : 0,
			 pool = pools.of_thread[entry->thread];
		const uint64_t key[] = { run, pointer_key(row ? row->host : NULL), thread->pid,
					 thread->tid };
		struct amount *life = &lives[table_intern(&keys, key, sizeof(key))];
		bool only_waits = pool != NO_INDEX && pools.all.at[pool].role == POOL_WAITING;

		vec_add(&by_run[only_waits ? runs : run], entry->weight);
		amount_add(life, entry->weight.amount);
		if (life->period > longest[run].period)
			longest[run] = *life;
	}
	pools_release(&pools);
	zoom_release(&all);
	table_release(&keys);
	free(lives);
}

static uint64_t clock_period(const struct profile *profile)
{
	vec_each_ptr(total, &profile->totals)
		if (event_is_cpu_time(total->event) && total->all.count)
			return MAX(total->all.period / total->all.count, 1);
	return USUAL_PERIOD_NS;
}

struct amount wall_as_sampled(const struct profile *profile, const struct event *event,
			      struct amount amount)
{
	if (event_has_waits(event))
		amount.count = amount.period / clock_period(profile);
	return amount;
}
