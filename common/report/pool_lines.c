#include "common/report/pool_lines.h"

#include "common/cost/facts.h"
#include "common/report/words.h"

static void add_row(struct pool_lines *pool, const struct bypool *row)
{
	const char *function = !row->file && row->end ? library_end_name(row->end) : NULL;
	struct pool_line *line = group_of(&pool->lines, KEY(row->file, row->line, function),
					  row->file, row->line, function);

	pool->busy += row->busy == NONE ? 0 : row->busy;
	if (row->state == STATE_RUNNING) {
		pool->running += row->cost.self.period;
		line->running += row->cost.self.period;
	} else {
		pool->waiting += row->cost.self.period;
		line->waiting += row->cost.self.period;
		vec_add(&line->waits, row);
	}
}

struct pool_list pool_list_gather(const struct profile *profile, const struct event *event)
{
	struct pool_list list = { 0 };

	vec_each_ptr(row, &profile_rows(profile, event)->bypool)
		add_row(group_of(&list.all, KEY(row->pool), row->pool), row);
	vec_each(pool, &list.all)
		vec_rank(line, &pool->lines, MOST(line->running + line->waiting), line->file,
			 line->line, line->function);
	vec_rank(pool, &list.all, pool->pool->role, MOST(pool->running), MOST(pool->waiting),
		 pool->pool->name);
	return list;
}

const char *wait_name(const struct bypool *row)
{
	if (row->state == STATE_RUNNABLE)
		return intern_text("for a CPU");
	return row->end ? library_end_name(row->end) : intern_text("");
}

uint64_t idle_period(const struct profile *profile, const struct event *event)
{
	uint64_t period = 0;

	vec_each_ptr(row, &profile_rows(profile, event)->bypool)
		if (row->pool->role == POOL_WAITING)
			period += row->cost.self.period;
	return period;
}

const char *pool_title(const struct profile *profile, const struct thread_pool *pool)
{
	uint64_t runs = MAX(profile->runs.len, 1), threads = (pool->threads + runs - 1) / runs;

	if (pool->members == MEMBERS_PROCESSES)
		return threads == 1 ? intern_printf("process %s", pool->name)
				    : intern_printf("%s, %s processes", pool->name,
						    units_number(threads));
	if (pool->role == POOL_MAIN)
		return "main thread";
	return threads == 1 ? intern_printf("thread %s", pool->name)
			    : intern_printf("%s threads %s", units_number(threads), pool->name);
}

const struct total *wall_total(const struct profile *profile)
{
	const struct total *wall = profile_wall(profile);

	return wall && profile_rows(profile, wall->event)->bypool.len ? wall : NULL;
}

bool is_within_wall(const struct profile *profile, const struct total *total)
{
	return wall_total(profile) && total->event == profile_clock(profile);
}

const char *busy_phrase(uint64_t busy, uint64_t period)
{
	return intern_printf("%.1f cores busy", percent(busy, period) / 100);
}
