#include "common/cost/thread_rows.h"

#include "common/cost/via.h"

struct pool_rows {
	struct table keys;
	VEC(struct bypool) all;
};

static const struct thread_pool *pool_of(const struct pools *pools, uint32_t thread)
{
	return pools->of_thread[thread] == NO_INDEX ? NULL
						    : &pools->all.at[pools->of_thread[thread]];
}

static void add_cost(struct cost *cost, struct amount amount)
{
	amount_add(&cost->self, amount);
	amount_add(&cost->total, amount);
}

static void count_in_pool(struct pool_rows *rows, const struct profile *profile,
			  const struct thread_pool *pool, const struct weight *weight)
{
	const struct byvia via = via_row(profile, weight);
	enum activity state = stack_state(profile, weight->stack);
	/* What a running line calls is in byvia; here only its place is wanted. */
	const struct func *end = state == STATE_BLOCKED || !via.file ? via.end : NULL;
	const uint64_t key[] = { pointer_key(pool), state, pointer_key(via.file), via.line,
				 pointer_key(end) };
	uint32_t index = table_intern(&rows->keys, key, sizeof(key));

	if (index == rows->all.len)
		vec_add(&rows->all, (struct bypool){ { weight->event },
						     via.file,
						     via.line,
						     state,
						     end ? via.end_name : NULL,
						     pool,
						     end });
	add_cost(&rows->all.at[index].cost, weight->amount);
}

static int by_thread_cost(const void *left, const void *right)
{
	const struct bythread *a = left, *b = right;
	int order = ORDER(b->cost.self.period, a->cost.self.period);

	order = order ? order : ORDER(a->pid, b->pid);
	order = order ? order : ORDER(a->tid, b->tid);
	return order ? order
		     : ORDER(a->thread ? a->thread->key.index + 1 : 0,
			     b->thread ? b->thread->key.index + 1 : 0);
}

static struct bythread *list_threads(const struct pools *pools, const struct threads *threads,
				     const struct event *event)
{
	struct bythread *rows = allocate(threads->all.len, sizeof(*rows));

	for (uint32_t i = 0; i < threads->all.len; i++) {
		const struct sampled_thread *thread = &threads->all.at[i];

		rows[i] = (struct bythread){ { event },   thread->row ? thread->row->name : NULL,
					     thread->pid, thread->tid,
					     thread->row, pool_of(pools, i) };
	}
	return rows;
}

void thread_rows_put(const struct pools *pools, const struct threads *threads,
		     const struct zoom *zoom, const struct event *event, struct row_sink sink)
{
	struct bythread *rows = list_threads(pools, threads, event);
	struct pool_rows in_pools = { 0 };

	vec_each(entry, &threads->weights) {
		struct bythread *row = &rows[entry->thread];

		if (!zoom_counts(zoom, &entry->weight, event))
			continue;
		add_cost(&row->cost, entry->weight.amount);
		if (stack_state(zoom->profile, entry->weight.stack) != STATE_RUNNING)
			row->waiting += entry->weight.amount.period;
		if (pools->by_line && row->pool)
			count_in_pool(&in_pools, zoom->profile, row->pool, &entry->weight);
	}
	sort(rows, threads->all.len, sizeof(*rows), by_thread_cost);
	for (size_t i = 0; i < threads->all.len; i++)
		if (amount_any(rows[i].cost.self))
			sink_put(sink, ROW_BYTHREAD, &rows[i]);
	vec_each(row, &in_pools.all)
		sink_put(sink, ROW_BYPOOL, row);
	table_release(&in_pools.keys);
	vec_release(&in_pools.all);
	dispose(rows);
}
