#include "wall.h"

#include "common/cost/by_run.h"
#include "common/cost/facts.h"
#include "common/cost/pools.h"

enum { USUAL_PERIOD_NS = 1000000 };

void wall_find_longest(const struct threads *threads, const struct event *wall,
		       struct amount *longest)
{
	GROUPS(struct amount) lives = { 0 };

	vec_each(entry, &threads->weights) {
		const struct sampled_thread *thread = &threads->all.at[entry->thread];
		size_t run = run_of_thread(thread);
		struct amount *life;

		if (entry->weight.event != wall)
			continue;
		life = group_of(
			&lives,
			KEY(run, thread->row ? thread->row->host : NULL, thread->pid, thread->tid),
			0);
		amount_add(life, entry->weight.amount);
		if (life->period > longest[run].period)
			longest[run] = *life;
	}
	groups_release(&lives);
}

bool *wall_find_idle(const struct threads *threads, const struct profile *profile)
{
	bool *idle = allocate(threads->all.len, sizeof(*idle));
	USE_SCRATCH_MEMORY();
	struct pools pools;
	struct zoom all;

	zoom_open(&all, profile);
	pools_find(&pools, threads, &all);
	for (uint32_t i = 0; i < threads->all.len; i++)
		idle[i] = pool_of(&pools, i) && pool_of(&pools, i)->role == POOL_WAITING;
	return idle;
}

uint64_t sampling_interval(const struct event *clock)
{
	return clock->interval && clock->interval != NONE ? clock->interval : USUAL_PERIOD_NS;
}

static uint64_t clock_period(const struct profile *profile)
{
	vec_each_ptr(total, &profile->totals)
		if (event_is_cpu_time(total->event) && total->all.count)
			return profile_is_accounted(profile)
				       ? sampling_interval(total->event)
				       : MAX(total->all.period / total->all.count, 1);
	return USUAL_PERIOD_NS;
}

struct amount wall_as_sampled(const struct profile *profile, const struct event *event,
			      struct amount amount)
{
	if (event_has_waits(event))
		amount.count = amount.period / clock_period(profile);
	return amount;
}
