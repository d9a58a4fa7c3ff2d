#include "runs.h"

#include "common/cost/by_run.h"
#include "wall.h"

/* The kinds that are compared, and the two that bound the total of a function. */
#define KEPT                                                                                       \
	(KIND(ROW_BYFUNC) | KIND(ROW_BYSPOT) | KIND(ROW_BYOWN) | KIND(ROW_BYVIA) |                 \
	 KIND(ROW_INSIDE) | KIND(ROW_BYDEF) | KIND(ROW_BYDSO))

/* What a cost row is about. Pointers and numbers only, so there is no padding to hash. */
struct cost_key {
	uint64_t kind;
	const void *code; /* a definition; or a DSO, for all its nameless functions */
	const char *file;
	uint64_t line, column;
	const struct func *end;
};

int runs_take(void *context, const struct row *row, const struct sample *sample,
	      const struct sample_refs *refs)
{
	const struct repeat *run = refs->thread ? refs->thread->run : NULL;
	struct runs *runs = context;

	(void)row;
	runs->has_strays |= !run;
	if (run || event_has_waits(refs->event))
		threads_weigh(&runs->samples, sample, refs);
	return 0;
}

int runs_check(struct runs *runs, const struct profile *profile)
{
	runs->count = MAX(profile->runs.len, 1);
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

static const struct func *func_of(enum row_kind kind, const void *row)
{
	if (kind == ROW_BYFUNC || kind == ROW_BYDEF)
		return ((const struct byfunc *)row)->func;
	return kind == ROW_BYSPOT ? ((const struct byspot *)row)->func : NULL;
}

static struct cost_key key_of(enum row_kind kind, const void *row)
{
	const struct func *func = func_of(kind, row);
	const struct byline *line = row; /* the kinds that have a line start alike */
	const struct byvia *via = row;

	if (kind == ROW_BYDSO)
		return (struct cost_key){ kind, ((const struct bydso *)row)->dso };
	if (kind == ROW_BYVIA)
		return (struct cost_key){ kind,      via->callee, via->file,
					  via->line, via->column, via->end };
	if (kind == ROW_BYOWN || kind == ROW_INSIDE)
		return (struct cost_key){ kind, NULL, line->file, line->line };
	if (!func || func_is_nameless(func))
		return (struct cost_key){ kind, func ? func->dso : NULL };
	if (kind == ROW_BYSPOT)
		return (struct cost_key){ kind, func->definition, line->file, line->line };
	return (struct cost_key){ kind, func->definition };
}

static void keep_row(void *context, size_t run, enum row_kind kind, const void *record)
{
	const struct cost *row = record;
	struct runs *runs = context;
	struct cost_key key;
	size_t first;

	if (kind == ROW_TOTAL)
		runs->totals.at[run] = ((const struct total *)record)->selected;
	if (!(KEPT & KIND(kind)))
		return;
	key = key_of(kind, row);
	first = runs->count * table_intern(&runs->keys, &key, sizeof(key));
	vec_extend(&runs->costs, first + runs->count);
	amount_add(&runs->costs.at[first + run].self, row->self);
	amount_add(&runs->costs.at[first + run].total, row->total);
}

/* The sums of a single run are the stream's own rows, and need no samples. */
static void keep_stream(struct runs *runs, const struct profile *profile, const struct total *total)
{
	keep_row(runs, 0, ROW_TOTAL, total);
	for (enum row_kind kind = 0; kind < ROW_KINDS; kind++)
		if (KEPT & KIND(kind))
			vec_each(row, &profile_rows(profile, total->event)->rows[kind])
				keep_row(runs, 0, kind, *row);
}

static bool is_in_user_code(const struct profile *profile, const struct stack *stack)
{
	return stack_leaf(profile, stack)->loc->func->owner != OWNER_KERNEL &&
	       !stack_is_unsampled(profile, stack);
}

/* Leaves only the event's samples in user code. Returns 0, or -1 after a message. */
static int drop_kernel(struct runs *runs, const struct profile *profile, const struct event *event)
{
	if (!profile->any_sample)
		return msg_error(
			"%s: the other side saw user code only, and this one lacks the "
			"samples that tell which part that is; keep the sample rows (--fold "
			"makes them few)",
			profile->name);
	/* runs_take keeps no samples of a stream without runs. */
	vec_each(weight, &profile->weights) {
		const struct sample sample = { .amount = weight->amount, .pid = NONE, .tid = NONE };

		if (!profile->runs.len && weight->event == event)
			threads_weigh(&runs->samples, &sample,
				      &(struct sample_refs){ event, weight->stack,
							     weight->stack->key.index });
	}
	vec_each(entry, &runs->samples.weights)
		if (entry->weight.event == event && !is_in_user_code(profile, entry->weight.stack))
			entry->weight.amount = (struct amount){ 0 };
	return 0;
}

int runs_sum(struct runs *runs, const struct profile *profile, const struct total *total,
	     bool drops_kernel)
{
	bool *only_wait = NULL;
	int rc = 0;

	if (drops_kernel && drop_kernel(runs, profile, total->event) < 0)
		return -1;
	table_release(&runs->keys);
	runs->costs.len = runs->totals.len = runs->longest.len = 0;
	vec_extend(&runs->totals, runs->count);
	if (event_has_waits(total->event) && runs->samples.weights.len) {
		vec_extend(&runs->longest, runs->count);
		wall_find_longest(&runs->samples, total->event, runs->longest.at);
		only_wait = wall_find_idle(&runs->samples, profile);
	}
	if (runs->count > 1 || only_wait || drops_kernel)
		rc = by_run_put(profile, &runs->samples, only_wait, total->event,
				(struct run_sink){ keep_row, runs });
	else
		keep_stream(runs, profile, total);
	dispose(only_wait);
	return rc;
}

/* One for each run, or NULL if no run has any. */
static const struct run_costs *costs_of(const struct runs *runs, struct cost_key key)
{
	uint32_t index = table_find(&runs->keys, &key, sizeof(key));

	return index == NO_INDEX ? NULL : &runs->costs.at[index * runs->count];
}

/* Functions that count as one may call each other, so the sum of their totals can be too large. */
static const struct run_costs *bound_of(const struct runs *runs, const struct func *func)
{
	if (!func)
		return NULL;
	return costs_of(runs, func_is_nameless(func)
				      ? (struct cost_key){ ROW_BYDSO, func->dso }
				      : (struct cost_key){ ROW_BYDEF, func->definition });
}

void runs_add(const struct runs *runs, enum row_kind kind, const struct cost *row, bool total,
	      struct amount *by_run)
{
	const struct run_costs *costs = row ? costs_of(runs, key_of(kind, row)) : NULL,
			       *bound = costs ? bound_of(runs, func_of(kind, row)) : NULL;

	for (size_t run = 0; costs && run < runs->count; run++) {
		struct amount part = total ? costs[run].total : costs[run].self,
			      most = bound ? bound[run].total : runs->totals.at[run];

		amount_add(&by_run[run], part.period > most.period ? most : part);
	}
}
