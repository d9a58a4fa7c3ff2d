#include "common/cost/callers.h"

#include "common/cost/own.h"
#include "common/cost/tally.h"

struct search {
	struct callers callers;
	struct table lines;
	struct share_keys ways;
};

/* The outermost frame of the function, from `first` on; or NOT_FOUND. */
static size_t find_call(const struct zoom *zoom, const bool *funcs, size_t first)
{
	for (size_t at = first; at < zoom->path.frames.len; at++) {
		const struct loc *frame = zoom->path.frames.at[at];

		if (funcs[frame->func->key.index] && !frame->addr->dso->left_out)
			return at;
	}
	return NOT_FOUND;
}

static void count(struct search *search, const struct loc *line, const struct func *way,
		  struct amount amount)
{
	const uint64_t key[] = { line ? pointer_key(line->file) : 0, line ? line->line : 0,
				 line && line->line == NONE ? pointer_key(line->func->definition)
							    : 0 };
	uint32_t index = table_intern(&search->lines, key, sizeof(key));
	struct caller *row;

	if (index == search->callers.rows.len)
		vec_add(&search->callers.rows, (struct caller){ line });
	row = &search->callers.rows.at[index];
	amount_add(&row->amount, amount);
	amount_add(&search->callers.total, amount);
	shares_add(&row->ways, &search->ways, index, way, amount);
}

static void count_call(struct search *search, const struct zoom *zoom, size_t call,
		       struct amount amount)
{
	size_t way = call;

	while (way && !frame_is_own(zoom_frame(zoom, way - 1)))
		way--;
	if (way)
		count(search, zoom_frame(zoom, way - 1), zoom_frame(zoom, way)->func, amount);
	else
		count(search, NULL, call ? zoom_frame(zoom, call - 1)->func : NULL, amount);
}

static int by_amount(const void *left, const void *right)
{
	const struct caller *a = left, *b = right;
	int order = ORDER(b->amount.period, a->amount.period);

	if (order || !a->line || !b->line)
		return order ? order : ORDER(!a->line, !b->line);
	order = text_order(a->line->file, b->line->file);
	order = order ? order : ORDER(a->line->line, b->line->line);
	return order ? order : text_order(a->line->func->name, b->line->func->name);
}

static void count_stacks(struct search *search, struct zoom *zoom, const struct event *event,
			 const bool *funcs)
{
	vec_each(weight, &zoom->profile->weights) {
		size_t matched = zoom_matched(zoom, weight->stack), call;

		if (!zoom_counts(zoom, weight, event))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		call = find_call(zoom, funcs, matched);
		if (call == NOT_FOUND && matched)
			call = find_call(zoom, funcs, 0);
		if (call != NOT_FOUND)
			count_call(search, zoom, call, weight->amount);
	}
}

static void count_arcs(struct search *search, const struct zoom *zoom, const struct event *event,
		       const bool *funcs)
{
	uint64_t total = 0;
	struct tally tally;

	tally_open(&tally, zoom->profile);
	tally_sum(&tally, zoom, event);
	for (size_t i = 0; i < tally.sums.len; i++) {
		const struct subject *subject = &tally.subjects.all.at[i];
		struct amount amount = tally.sums.at[i].total;

		if (subject->kind == ROW_BYCALL && amount.period &&
		    funcs[subject->callee->func->key.index] &&
		    !funcs[subject->loc->func->key.index])
			count(search, subject->loc, subject->callee->func, amount);
		else if (subject->kind == ROW_BYDEF && subject->loc &&
			 funcs[subject->loc->func->key.index])
			total += amount.period;
	}
	if (total && total < search->callers.total.period)
		search->callers.total = counted(total);
	tally_release(&tally);
}

struct callers callers_find(struct zoom *zoom, const struct event *event, const bool *funcs)
{
	struct search search = { 0 };

	if (zoom->profile->arcs.len)
		count_arcs(&search, zoom, event, funcs);
	else
		count_stacks(&search, zoom, event, funcs);
	vec_sort(&search.callers.rows, by_amount);
	vec_each(row, &search.callers.rows)
		shares_sort(&row->ways);
	table_release(&search.lines);
	share_keys_release(&search.ways);
	return search.callers;
}

void callers_release(struct callers *callers)
{
	vec_each(row, &callers->rows)
		vec_release(&row->ways);
	vec_release(&callers->rows);
}
