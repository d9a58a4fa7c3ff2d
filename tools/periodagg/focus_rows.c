/* The focus rows: what the last focus named, with its cost. Declared in focus.h. */
#include "focus.h"

struct focus_rows {
	struct numbering keys;
	VEC(struct focus) all;
};

static void count_frame(const struct zoom *zoom, struct focus_rows *rows, enum focus_role role,
			size_t at, const struct weight *weight)
{
	const struct loc *loc = zoom_frame(zoom, at), *innermost = zoom->frames.at[0];
	const struct func *func = loc->func;
	uint32_t index =
		numbering_intern(&rows->keys, pair_key(role, zoom->definitions[func->key.index]));
	size_t leaf_levels = zoom->no_inline ? 1 : loc_outermost(innermost)->depth + 1;
	struct focus *row;

	if (index == rows->all.len)
		vec_add(&rows->all, (struct focus){ { weight->event }, role, .func = func });
	row = &rows->all.at[index];
	row->func = text_order(func->name, row->func->name) < 0 ? func : row->func;
	row->function = row->func->name;
	row->file = role == FOCUS_HOLDER ? loc->file : func->file;
	row->line = role == FOCUS_HOLDER ? loc->line : func->line;
	amount_add(&row->cost.total, weight->amount);
	/* Under recursion the innermost frame can be a later call of the same function. */
	for (size_t level = 0; level < MIN(leaf_levels, zoom->frames.len); level++) {
		const struct loc *inner = zoom->frames.at[level];

		if (role == FOCUS_HOLDER ? inner->file == loc->file && inner->line == loc->line
					 : zoom->definitions[inner->func->key.index] ==
						   zoom->definitions[func->key.index]) {
			amount_add(level ? &row->cost.inlined : &row->cost.self, weight->amount);
			break;
		}
	}
}

static int by_role_and_total(const void *left, const void *right)
{
	const struct focus *a = left, *b = right;

	if (a->role != b->role)
		return ORDER(a->role, b->role);
	return a->cost.total.period != b->cost.total.period
		       ? ORDER(b->cost.total.period, a->cost.total.period)
		       : strcmp(a->function, b->function);
}

void zoom_write(struct zoom *zoom, const struct event *event, struct out *out)
{
	struct focus_rows rows = { 0 };

	if (!zoom->has_focus)
		return;
	vec_each(weight, &zoom->profile->weights) {
		size_t at = zoom->stacks.at[weight->stack->key.index].matched;

		if (weight->event != event || !amount_any(weight->amount))
			continue;
		zoom_expand(zoom, weight->stack);
		count_frame(zoom, &rows, zoom->ends_in_line ? FOCUS_HOLDER : FOCUS_FUNCTION, at,
			    weight);
		if (zoom->ends_in_line && zoom_frame(zoom, at + 1))
			count_frame(zoom, &rows, FOCUS_CALLEE, at + 1, weight);
	}
	vec_sort(&rows.all, by_role_and_total);
	vec_each(row, &rows.all)
		row_write(out, ROW_FOCUS, row);
	numbering_release(&rows.keys);
	vec_release(&rows.all);
}
