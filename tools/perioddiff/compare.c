/* The changes, whether each is more than noise, and the rows. Declared in diff.h. */
#include <math.h>

#include "common/cost/shown.h"
#include "own_pairs.h"

/* Counts vary by about their square root from run to run; this many deviations is no chance. */
#define NOISE_DEVIATIONS 3.0

struct deltas {
	struct delta *at;
	size_t len, cap;
};

static double scale_of(const struct diff *diff)
{
	uint64_t old = diff->old.total->selected.period, new = diff->new.total->selected.period;

	return diff->by == BASIS_SHARE && new ? (double)old / (double)new : 1;
}

/* The rest of a JavaScript sample counts as none, but is as much a matter of chance as one. */
static double variance(struct amount amount)
{
	return (double)amount.period * (double)amount.period / (double)MAX(amount.count, 1);
}

static int64_t difference(const struct diff *diff, uint64_t old, uint64_t new)
{
	long double exact = (long double)scale_of(diff) * (long double)(new) - (long double)old;

	return llroundl(fmaxl(fminl(exact, INT64_MAX / 2 * 2), -(INT64_MAX / 2 * 2)));
}

static struct change change_of(const struct diff *diff, struct amount old, struct amount new)
{
	struct change change = { diff->old.total->event, difference(diff, old.period, new.period),
				 VERDICT_NOISE, old, new };
	double scale = scale_of(diff);

	if (fabs((double)change.change) >
	    NOISE_DEVIATIONS * sqrt(variance(old) + scale * scale * variance(new)))
		change.verdict = change.change > 0 ? VERDICT_GREW : VERDICT_SHRANK;
	return change;
}

static void check_limit(struct diff *diff, struct change change, const char *what)
{
	double share =
		change.verdict == VERDICT_GREW
			? percent((uint64_t)change.change, MAX(diff->old.total->selected.period, 1))
			: 0;

	if (diff->limit < 0 || share <= diff->limit || share <= diff->worst)
		return;
	diff->worst = share;
	diff->over = intern_printf("%s: %s grew by %.2f%% of the old total", change.event->name,
				   what, share);
}

static struct delta delta_of(const struct diff *diff, const struct byfunc *function,
			     const struct cost *old, const struct cost *new)
{
	static const struct cost nothing;

	old = old ? old : &nothing;
	new = new ? new : &nothing;
	return (struct delta){ change_of(diff, old->self, new->self),
			       difference(diff, old->total.period, new->total.period),
			       old->total.period,
			       new->total.period,
			       function->function,
			       function->dso_path,
			       function->file,
			       NONE,
			       NONE,
			       .shown = shown_row_name(function->func, function->function) };
}

static void add_line(const struct diff *diff, const struct byfunc *function, const struct line *old,
		     const struct line *new, enum pairing pairing, struct deltas *deltas)
{
	struct delta delta =
		delta_of(diff, function, old ? &old->cost : NULL, new ? &new->cost : NULL);
	const struct line *shown = new ? new : old;

	if (!shown || (!delta.old_total && !delta.new_total))
		return;
	delta.file = shown->file;
	delta.old_line = old ? old->number : NONE;
	delta.new_line = new ? new->number : NONE;
	delta.pairing = pairing;
	delta.text = shown->text;
	delta.old_text = pairing == PAIRING_EDITED && old ? old->text : NULL;
	vec_add(deltas, delta);
}

static void compare_lines(const struct diff *diff, struct function *old, struct function *new,
			  struct deltas *deltas)
{
	const struct byfunc *function = new ? new->row : old->row;
	bool both = old && new;

	/* Where only one side has text, every line would seem added or removed. */
	if (both && (!old->lines.len || !new->lines.len))
		return;
	if (both)
		align_lines(&old->lines, &new->lines);
	for (size_t i = 0; i < (new ? new->lines.len : 0); i++) {
		const struct line *line = &new->lines.at[i];

		add_line(diff, function, line->partner, line,
			 !both            ? PAIRING_NONE
			 : !line->partner ? PAIRING_ADDED
			 : line->edited   ? PAIRING_EDITED
					  : PAIRING_SAME,
			 deltas);
	}
	for (size_t i = 0; i < (old ? old->lines.len : 0); i++)
		if (!old->lines.at[i].partner)
			add_line(diff, function, &old->lines.at[i], NULL,
				 both ? PAIRING_REMOVED : PAIRING_NONE, deltas);
}

static void compare_function(struct diff *diff, struct function *old, struct function *new,
			     struct deltas *functions, struct deltas *lines)
{
	const struct byfunc *function = new ? new->row : old->row;
	struct delta delta = delta_of(diff, function, old ? &old->row->cost : NULL,
				      new ? &new->row->cost : NULL);

	delta.old_line = old ? old->row->line : NONE;
	delta.new_line = new ? new->row->line : NONE;
	vec_add(functions, delta);
	check_limit(diff, delta.change, function->function);
	/* A new wrapper's total is all growth, though nothing got slower. */
	if (old && new)
		check_limit(diff, change_of(diff, old->row->cost.total, new->row->cost.total),
			    intern_printf("%s, with its calls,", function->function));
	compare_lines(diff, old, new, lines);
}

static int by_size(int64_t a, int64_t b)
{
	return llabs(a) != llabs(b) ? ORDER(llabs(b), llabs(a)) : ORDER(b, a);
}

static int by_largest_change(const void *left, const void *right)
{
	const struct delta *a = left, *b = right;
	int order = by_size(a->change.change, b->change.change);

	order = order ? order : by_size(a->total_change, b->total_change);
	order = order ? order : strcmp(a->function, b->function);
	order = order ? order : text_order(a->file, b->file);
	order = order ? order : ORDER(a->new_line, b->new_line);
	return order ? order : ORDER(a->old_line, b->old_line);
}

static void write_sorted(struct out *out, enum row_kind kind, struct deltas *deltas)
{
	vec_sort(deltas, by_largest_change);
	vec_each(delta, deltas)
		row_write(out, kind, delta);
	vec_release(deltas);
}

struct own_delta {
	struct delta delta; /* first, to sort as one */
	const struct own_pair *pair;
};

static struct delta own_delta_of(const struct diff *diff, const struct own_pair *pair)
{
	const char *other = intern_text(pair->file ? UNKNOWN_NAME : OTHER_NAME);
	const struct byfunc nobody = { .function = other, .dso_path = other };
	struct delta delta =
		delta_of(diff, pair->holder ? pair->holder : &nobody,
			 pair->old ? &pair->old->cost : NULL, pair->new ? &pair->new->cost : NULL);

	delta.file = pair->file;
	delta.old_line = pair->old_line;
	delta.new_line = pair->new_line;
	delta.pairing = pair->pairing;
	delta.text = pair->text;
	delta.old_text = pair->old_text;
	return delta;
}

static int by_largest_call(const void *left, const void *right)
{
	const struct diffcall *a = left, *b = right;
	int order = by_size(a->change.change, b->change.change);

	return order ? order : strcmp(a->callee, b->callee);
}

static void write_calls(struct diff *diff, const struct own_pair *pair)
{
	VEC(struct diffcall) calls = { 0 };

	vec_each(call, &pair->calls)
		vec_add(&calls,
			(struct diffcall){
				change_of(diff, via_rows_sum(&call->old), via_rows_sum(&call->new)),
				pair->file, pair->old_line, pair->new_line, call->callee });
	vec_sort(&calls, by_largest_call);
	vec_each(call, &calls)
		row_write(&diff->out, ROW_DIFFCALL, call);
	vec_release(&calls);
}

static void write_own_lines(struct diff *diff, const struct own_pairs *pairs)
{
	VEC(struct own_delta) lines = { 0 };

	vec_each(pair, pairs)
		vec_add(&lines, (struct own_delta){ own_delta_of(diff, pair), pair });
	vec_sort(&lines, by_largest_change);
	vec_each(line, &lines) {
		row_write(&diff->out, ROW_DIFFOWN, &line->delta);
		write_calls(diff, line->pair);
	}
	vec_release(&lines);
}

void compare_event(struct diff *diff)
{
	struct diffall all = {
		change_of(diff, diff->old.total->selected, diff->new.total->selected), diff->by
	};
	struct deltas functions = { 0 }, lines = { 0 };
	struct own_pairs pairs;

	row_write(&diff->out, ROW_EVENT, all.change.event);
	row_write(&diff->out, ROW_DIFFALL, &all);
	match_functions(&diff->old, &diff->new);
	vec_each(function, &diff->new.functions)
		compare_function(diff, function->partner, function, &functions, &lines);
	vec_each(function, &diff->old.functions)
		if (!function->partner)
			compare_function(diff, function, NULL, &functions, &lines);
	check_limit(diff, all.change, "the total");
	write_sorted(&diff->out, ROW_DIFFFUNC, &functions);
	write_sorted(&diff->out, ROW_DIFFLINE, &lines);
	pairs = own_pairs_gather(diff);
	write_own_lines(diff, &pairs);
	own_pairs_release(&pairs);
}
