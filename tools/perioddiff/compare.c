/* The rows of a diff. Declared in diff.h. */
#include "common/cost/shown.h"
#include "listing.h"
#include "measure.h"

NAMED_VEC(deltas, struct delta);

static struct delta delta_of(const struct diff *diff, const struct byfunc *function,
			     struct compared rows)
{
	struct change total = measure_total(diff, rows);

	return (struct delta){ measure_self(diff, rows),
			       total.change,
			       total.old.period,
			       total.new.period,
			       function->function,
			       function->dso_path,
			       function->file,
			       NONE,
			       NONE,
			       .shown = shown_row_name(function->func, function->function) };
}

static const struct cost *cost_of(const struct line *line)
{
	return line && line->spot ? &line->spot->cost : NULL;
}

static void add_line(const struct diff *diff, const struct byfunc *function, const struct line *old,
		     const struct line *new, enum pairing pairing, struct deltas *deltas)
{
	struct delta delta = delta_of(diff, function,
				      (struct compared){ ROW_BYSPOT, cost_of(old), cost_of(new) });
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

static void add_lines(const struct diff *diff, const struct byfunc *function,
		      const struct lines *lines, bool is_new, struct deltas *deltas)
{
	vec_each(line, lines)
		if (is_new || !line->partner)
			add_line(diff, function, is_new ? line->partner : line,
				 is_new ? line : NULL, line->pairing, deltas);
}

static void compare_lines(const struct diff *diff, const struct function *old,
			  const struct function *new, struct deltas *deltas)
{
	const struct byfunc *function = new ? new->row : old->row;

	if (new) {
		add_lines(diff, function, &new->lines, true, deltas);
		add_lines(diff, function, &new->bare, true, deltas);
	}
	if (old) {
		add_lines(diff, function, &old->lines, false, deltas);
		add_lines(diff, function, &old->bare, false, deltas);
	}
}

static void compare_function(struct diff *diff, struct function *old, struct function *new,
			     struct deltas *functions, struct deltas *lines)
{
	const struct byfunc *function = new ? new->row : old->row;
	const struct compared rows = { ROW_BYFUNC, old ? &old->row->cost : NULL,
				       new ? &new->row->cost : NULL };
	struct delta delta = delta_of(diff, function, rows);

	delta.old_line = old ? old->row->line : NONE;
	delta.new_line = new ? new->row->line : NONE;
	vec_add(functions, delta);
	compare_lines(diff, old, new, lines);
	gate_see_change(&diff->gate, &diff->all, delta.change, delta.shown);
	/* A new wrapper's total is all growth, though nothing got slower. */
	if (old && new)
		gate_see_change(&diff->gate, &diff->all, measure_total(diff, rows),
				intern_printf("%s, with its calls,", delta.shown));
}

/* Orders changes by their size, and puts a growth above a fall of the same size. */
static uint64_t size_of(int64_t change)
{
	return 2 * (uint64_t)llabs(change) + (change > 0);
}

#define LARGEST_FIRST(delta)                                                                       \
	MOST(size_of((delta)->change.change)), MOST(size_of((delta)->total_change)),               \
		(delta)->function, (delta)->file, (delta)->new_line, (delta)->old_line

static void write_sorted(struct out *out, enum row_kind kind, struct deltas *deltas)
{
	vec_rank(delta, deltas, LARGEST_FIRST(delta));
	vec_each(delta, deltas)
		row_write(out, kind, delta);
	vec_release(deltas);
}

struct own_delta {
	struct delta delta;
	const struct own_pair *pair;
};

static struct delta own_delta_of(const struct diff *diff, const struct own_pair *pair)
{
	const char *other = intern_text(pair->file ? UNKNOWN_NAME : OTHER_NAME);
	const struct byfunc nobody = { .function = other, .dso_path = other };
	struct delta delta =
		delta_of(diff, pair->holder ? pair->holder : &nobody,
			 (struct compared){ ROW_BYOWN, pair->old ? &pair->old->cost : NULL,
					    pair->new ? &pair->new->cost : NULL });

	delta.file = pair->file;
	delta.old_line = pair->old_line;
	delta.new_line = pair->new_line;
	delta.pairing = pair->pairing;
	delta.text = pair->text;
	delta.old_text = pair->old_text;
	return delta;
}

static void write_calls(struct diff *diff, const struct own_pair *pair)
{
	VEC(struct diffcall) calls = { 0 };

	vec_each(call, &pair->calls)
		vec_add(&calls, (struct diffcall){ measure_call(diff, call), pair->file,
						   pair->old_line, pair->new_line, call->callee });
	vec_rank(call, &calls, MOST(size_of(call->change.change)), call->callee);
	vec_each(call, &calls)
		row_write(&diff->out, ROW_DIFFCALL, call);
	vec_release(&calls);
}

static void write_own_lines(struct diff *diff, const struct own_pairs *pairs)
{
	VEC(struct own_delta) lines = { 0 };
	VEC(const struct delta *) written = { 0 };

	vec_each(pair, pairs)
		vec_add(&lines, (struct own_delta){ own_delta_of(diff, pair), pair });
	vec_rank(line, &lines, LARGEST_FIRST(&line->delta));
	vec_each(line, &lines) {
		row_write(&diff->out, ROW_DIFFOWN, &line->delta);
		write_calls(diff, line->pair);
		vec_add(&written, &line->delta);
	}
	gate_see_whole(&diff->gate, &diff->all, diff->unseen, written.at, written.len);
}

static const struct cost *listed_cost(const struct listed_line *line, const struct byspot *spot)
{
	return (line->kind == ROW_BYSPOT ? spot->func != NULL : spot->file != NULL) ? &spot->cost
										    : NULL;
}

static void write_listing(struct diff *diff)
{
	struct listing listing = listing_gather(diff);

	vec_each(line, &listing) {
		const struct compared rows = { line->kind, listed_cost(line, &line->old),
					       listed_cost(line, &line->new) };
		struct change self = measure_self(diff, rows);

		line->row.change = measure_total(diff, rows);
		line->row.old_self = self.old.period;
		line->row.new_self = self.new.period;
		row_write(&diff->out, ROW_DIFFSRC, &line->row);
	}
}

void compare_event(struct diff *diff)
{
	USE_SCRATCH_MEMORY();
	struct deltas functions = { 0 }, lines = { 0 };
	struct own_pairs pairs;
	struct event event;

	match_functions(&diff->old, &diff->new);
	vec_each(function, &diff->new.functions)
		if (function->partner)
			align_lines(function->partner, function);
	pairs = own_pairs_gather(diff);
	diff->all = measure_whole(diff, &pairs);
	event = *diff->all.change.event;
	event.counts = diff->steady.design.counts;
	row_write(&diff->out, ROW_EVENT, &event);
	row_write(&diff->out, ROW_DIFFALL, &diff->all);
	gate_see_evidence(&diff->gate, &diff->all, diff->steady.measured);
	vec_each(function, &diff->new.functions)
		compare_function(diff, function->partner, function, &functions, &lines);
	vec_each(function, &diff->old.functions)
		if (!function->partner)
			compare_function(diff, function, NULL, &functions, &lines);
	write_sorted(&diff->out, ROW_DIFFFUNC, &functions);
	write_sorted(&diff->out, ROW_DIFFLINE, &lines);
	write_own_lines(diff, &pairs);
	write_listing(diff);
}
