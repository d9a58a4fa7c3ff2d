#include "common/report/pool_lines.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/report/own_lines.h"
#include "common/report/units.h"

struct gatherer {
	struct pool_list list; /* by pool index */
	struct table line_keys, wait_keys;
	VEC(uint32_t) places; /* of each line in its pool's list */
	VEC(uint64_t) waits;
};

static void add_wait(struct gatherer *gatherer, struct pool_line *line, uint32_t line_index,
		     const struct bypool *row)
{
	const uint64_t key[] = { line_index, pointer_key(wait_name(row)) };
	uint32_t index = table_intern(&gatherer->wait_keys, key, sizeof(key));

	vec_extend(&gatherer->waits, index + 1);
	gatherer->waits.at[index] += row->cost.self.period;
	line->waiting += row->cost.self.period;
	if (gatherer->waits.at[index] > line->wait_period) {
		line->wait = wait_name(row);
		line->wait_period = gatherer->waits.at[index];
	}
}

static void add_row(struct gatherer *gatherer, const struct bypool *row)
{
	struct pool_lines *pool = &gatherer->list.at[row->pool->key.index];
	const char *function = !row->file && row->end ? library_end_name(row->end) : NULL;
	const uint64_t key[] = { pointer_key(pool), pointer_key(row->file), row->line,
				 pointer_key(function) };
	uint32_t index = table_intern(&gatherer->line_keys, key, sizeof(key));
	struct pool_line *line;

	if (index == gatherer->places.len) {
		vec_add(&gatherer->places, (uint32_t)pool->lines.len);
		vec_add(&pool->lines, (struct pool_line){ row->file, row->line, function });
	}
	line = &pool->lines.at[gatherer->places.at[index]];
	pool->pool = row->pool;
	if (row->state == STATE_RUNNING) {
		pool->running += row->cost.self.period;
		line->running += row->cost.self.period;
	} else {
		pool->waiting += row->cost.self.period;
		add_wait(gatherer, line, index, row);
	}
}

static int by_length(const void *left, const void *right)
{
	const struct pool_line *a = left, *b = right;
	int order = ORDER(b->running + b->waiting, a->running + a->waiting);

	order = order ? order : text_order(a->file, b->file);
	order = order ? order : ORDER(a->line, b->line);
	return order ? order : text_order(a->function, b->function);
}

static int by_role_and_work(const void *left, const void *right)
{
	const struct pool_lines *a = left, *b = right;
	int order = ORDER(a->pool->role, b->pool->role);

	order = order ? order : ORDER(b->running, a->running);
	order = order ? order : ORDER(b->waiting, a->waiting);
	return order ? order : strcmp(a->pool->name, b->pool->name);
}

struct pool_list pool_list_gather(const struct profile *profile, const struct event *event)
{
	struct gatherer gatherer = { 0 };
	struct pool_list list = { 0 };

	vec_extend(&gatherer.list, profile->pools.len);
	vec_each_ptr(row, &profile->bypool)
		if (row->cost.event == event)
			add_row(&gatherer, row);
	vec_each(pool, &gatherer.list) {
		vec_sort(&pool->lines, by_length);
		if (pool->pool)
			vec_add(&list, *pool);
	}
	vec_sort(&list, by_role_and_work);
	vec_release(&gatherer.list);
	vec_release(&gatherer.places);
	vec_release(&gatherer.waits);
	table_release(&gatherer.line_keys);
	table_release(&gatherer.wait_keys);
	return list;
}

void pool_list_release(struct pool_list *list)
{
	vec_each(pool, list)
		vec_release(&pool->lines);
	vec_release(list);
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
	return profile->bypool.len ? profile_wall(profile) : NULL;
}

const char *pool_headline(const struct profile *profile, const struct total *total)
{
	struct pool_list list = pool_list_gather(profile, total->event);
	uint64_t elapsed = profile_meta_count(profile, "elapsed"), others = 0;
	struct buf text = { 0 };

	if (!list.len)
		return NULL;
	if (total_is_partial(total))
		buf_printf(&text, "%s of all threads' time; ",
			   units_share(total->selected.period, total->all.period));
	else if (elapsed)
		buf_printf(&text, "%s elapsed; ", units_amount(total->event, elapsed));
	buf_printf(&text, "%s%s %s on CPU, %s waiting", pool_title(profile, list.at[0].pool),
		   list.at[0].pool->members == MEMBERS_PROCESSES ? ":" : "",
		   units_amount(total->event, list.at[0].running),
		   units_amount(total->event, list.at[0].waiting));
	for (size_t i = 1; i < list.len; i++)
		others += list.at[i].running;
	if (list.len > 1)
		buf_printf(&text, "; other threads %s on CPU", units_amount(total->event, others));
	pool_list_release(&list);
	return intern_buf(&text);
}
