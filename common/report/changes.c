#include "common/report/changes.h"

#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/shorten.h"
#include "common/report/units.h"
#include "common/stream/schema.h"

enum { LINES_SHOWN = 10, FUNCTIONS_SHOWN = 8, NOISE_SHOWN = 3, CALLS_SHOWN = 4, NAME_ROOM = 50 };
/* In percent of the old total: less is not worth a row, unless it is beyond noise. */
#define NOTABLE_MIN 1.0

static uint64_t size_of(int64_t change)
{
	return change < 0 ? -(uint64_t)change : (uint64_t)change;
}

static bool is_notable(const struct diffall *all, uint64_t period)
{
	return percent(period, MAX(all->change.old.period, 1)) >= NOTABLE_MIN;
}

static bool is_beyond_noise(const struct change *change)
{
	return change->verdict == VERDICT_GREW || change->verdict == VERDICT_SHRANK;
}

static const char *sign_of(int64_t change)
{
	return change < 0 ? "-" : change ? "+" : "";
}

/* There is no share of nothing. */
static const char *signed_share(const struct diffall *all, int64_t change)
{
	uint64_t whole = all->change.old.period;

	return whole ? units_signed_percent(100 * (double)change / (double)whole) : "";
}

/* The adjusted change is needed where it lies outside the interval, or alone explains the verdict.
 */
static bool load_matters(const struct change *change)
{
	uint64_t load = size_of((int64_t)((uint64_t)change->change - (uint64_t)change->adjusted));
	enum verdict as_measured = size_of(change->change) <= change->margin ? VERDICT_NOISE
				   : change->change > 0                      ? VERDICT_GREW
									     : VERDICT_SHRANK;

	return load > change->margin || (load && as_measured != change->verdict);
}

static const char *amount_of(const struct event *event, uint64_t period)
{
	return period ? units_amount(event, period) : "0";
}

/* By share, the two sides' periods are not on one scale. */
static const char *cost_of(const struct diffall *all, struct amount part, struct amount whole)
{
	return all->by == BASIS_SHARE ? units_share(part.period, whole.period)
				      : amount_of(all->change.event, part.period);
}

struct change_words change_in_words(const struct diffall *all, const struct change *change)
{
	bool has_margin = change->margin && change->margin != NONE && all->change.old.period;
	/* Rows of sides that cannot be compared have no interval, though the whole has one. */
	bool is_judged = change->margin != NONE || all->change.margin == NONE;

	return (struct change_words){
		is_beyond_noise(change) ? change->verdict : VERDICT_NOISE,
		is_judged ? word_text(verdict_words, change->verdict) : "",
		signed_share(all, change->change),
		has_margin
			? intern_printf("%.1f%%", percent(change->margin, all->change.old.period))
			: "",
		intern_printf("%s%s", sign_of(change->change),
			      amount_of(change->event, size_of(change->change))),
		cost_of(all, change->old, all->change.old),
		cost_of(all, change->new, all->change.new),
		has_margin && load_matters(change)
			? intern_printf("%s beyond the machine's load",
					signed_share(all, change->adjusted))
			: ""
	};
}

static const char *pairing_remark(enum pairing pairing)
{
	return pairing == PAIRING_EDITED    ? "edited"
	       : pairing == PAIRING_ADDED   ? "added"
	       : pairing == PAIRING_REMOVED ? "removed"
					    : "";
}

struct changed_row changed_row_of(const struct diffall *all, const struct delta *delta)
{
	return (struct changed_row){
		.change = change_in_words(all, &delta->change),
		.function = shorten_name(delta->shown ? delta->shown
						      : shown_row_name(NULL, delta->function),
					 NAME_ROOM),
		.file = delta->file,
		.binary = text_or(shown_jit_place(delta->function), path_base(delta->dso_path)),
		.line = delta->new_line != NONE ? delta->new_line : delta->old_line,
		.is_old_line = delta->new_line == NONE && delta->old_line != NONE,
		.remark = pairing_remark(delta->pairing),
		.text = delta->text,
		.old_text = delta->old_text,
		.with_calls = signed_share(all, delta->total_change)
	};
}

static int by_importance(const struct change *a, const struct change *b)
{
	if (is_beyond_noise(a) != is_beyond_noise(b))
		return is_beyond_noise(a) ? -1 : 1;
	return ORDER(size_of(b->change), size_of(a->change));
}

static int by_delta_importance(const void *left, const void *right)
{
	const struct delta *a = *(const struct delta *const *)left;
	const struct delta *b = *(const struct delta *const *)right;
	int order = by_importance(&a->change, &b->change);

	order = order ? order : ORDER(size_of(b->total_change), size_of(a->total_change));
	order = order ? order : text_order(a->file, b->file);
	order = order ? order : ORDER(a->new_line, b->new_line);
	order = order ? order : ORDER(a->old_line, b->old_line);
	return order ? order : text_order(a->function, b->function);
}

struct calls_by_line {
	const struct diffcall **at;
	size_t len, cap;
};

static int line_order(const struct diffcall *a, const struct diffcall *b)
{
	int order = text_order(a->file, b->file);

	order = order ? order : ORDER(a->new_line, b->new_line);
	return order ? order : ORDER(a->old_line, b->old_line);
}

static int by_line_and_importance(const void *left, const void *right)
{
	const struct diffcall *a = *(const struct diffcall *const *)left;
	const struct diffcall *b = *(const struct diffcall *const *)right;
	int order = line_order(a, b);

	order = order ? order : by_importance(&a->change, &b->change);
	return order ? order : text_order(a->callee, b->callee);
}

static struct calls_by_line index_calls(const struct profile *profile, const struct diffall *all)
{
	struct calls_by_line calls = { 0 };

	vec_each_ptr(call, &profile->diffcall)
		if (call->change.event == all->change.event && call->change.change)
			vec_add(&calls, call);
	vec_sort(&calls, by_line_and_importance);
	return calls;
}

/* A call is shown if it is much of a real change of its line, or a real change itself. */
static bool explains(const struct diffall *all, const struct change *call,
		     const struct change *line)
{
	uint64_t size = size_of(call->change);

	return (is_beyond_noise(line) && size >= size_of(line->change) / 10) ||
	       (is_beyond_noise(call) && is_notable(all, size));
}

/* A call with a sample or two on one side may well be there on the other. */
static const char *call_remark(const struct change *call)
{
	if (!is_beyond_noise(call))
		return "";
	return !amount_any(call->old) ? "new" : !amount_any(call->new) ? "gone" : "";
}

static void add_calls(struct changed_row *row, const struct diffall *all, const struct delta *line,
		      const struct calls_by_line *calls)
{
	const struct diffcall key = { .file = line->file,
				      .old_line = line->old_line,
				      .new_line = line->new_line };

	for (size_t i = vec_count_leading(call, calls, line_order(*call, &key) < 0);
	     i < calls->len && !line_order(calls->at[i], &key) && row->calls.len < CALLS_SHOWN;
	     i++) {
		const struct diffcall *call = calls->at[i];

		if (explains(all, &call->change, &line->change))
			vec_add(&row->calls,
				(struct changed_call){
					change_in_words(all, &call->change),
					shorten_name(shown_row_name(NULL, call->callee), NAME_ROOM),
					call_remark(&call->change) });
	}
}

/* A table in the making. */
struct choice {
	const struct diffall *all;
	enum row_kind kind;
	uint64_t top;
	struct change_table table;
	struct change rest;    /* the whole, less the rows that are listed */
	size_t noisy, cut;     /* rows: listed though within noise, and not listed */
	struct change cut_sum; /* its change is modulo 2^64 */
};

static bool is_wanted(const struct choice *choice, const struct change *change)
{
	size_t listed = choice->table.rows.len;

	if (!change->change && !is_beyond_noise(change))
		return false;
	if (choice->top)
		return listed < choice->top;
	if (listed >= (choice->kind == ROW_DIFFFUNC ? FUNCTIONS_SHOWN : LINES_SHOWN))
		return false;
	return is_beyond_noise(change) ||
	       (choice->noisy < NOISE_SHOWN && is_notable(choice->all, size_of(change->change)));
}

static void list_row(struct choice *choice, const struct delta *delta,
		     const struct calls_by_line *calls)
{
	struct changed_row row = changed_row_of(choice->all, delta);
	struct change *rest = &choice->rest;

	if (choice->kind == ROW_DIFFOWN) {
		row.with_calls = "";
		add_calls(&row, choice->all, delta, calls);
		if (!delta->file)
			row = (struct changed_row){ row.change, "under none of your lines",
						    .remark = "", .with_calls = "",
						    .calls = row.calls };
	}
	choice->noisy += !is_beyond_noise(&delta->change);
	choice->table.has_margins |= *row.change.margin != '\0';
	choice->table.has_totals |= *row.with_calls != '\0';
	vec_add(&choice->table.rows, row);
	rest->change = (int64_t)((uint64_t)rest->change - (uint64_t)delta->change.change);
	rest->old.period -= MIN(rest->old.period, delta->change.old.period);
	rest->new.period -= MIN(rest->new.period, delta->change.new.period);
}

static void cut_row(struct choice *choice, const struct change *change)
{
	struct change *sum = &choice->cut_sum;

	choice->cut++;
	sum->change = (int64_t)((uint64_t)sum->change + (uint64_t)change->change);
	amount_add(&sum->old, change->old);
	amount_add(&sum->new, change->new);
}

/* `row_count` bounds what rounding may have lost: figures per run, or scaled, are whole numbers. */
static void list_rest(struct choice *choice, size_t row_count)
{
	const char *noun = choice->kind == ROW_DIFFFUNC ? "function" : "line";
	const char *label = units_count(
		choice->cut, choice->table.rows.len ? intern_printf("more %s", noun) : noun);
	const char *unlisted =
		choice->kind == ROW_DIFFOWN ? "under none of your lines" : "cost that has no row";
	/* The whole of wall is one thread's time, which rows summed over threads are no part of. */
	const struct change *rest =
		event_has_waits(choice->all->change.event) ? &choice->cut_sum : &choice->rest;
	bool has_unlisted =
		size_of((int64_t)((uint64_t)rest->change - (uint64_t)choice->cut_sum.change)) >
		row_count;
	struct change_words words = change_in_words(choice->all, rest);

	if (has_unlisted)
		label = choice->cut ? intern_printf("%s, and %s", label, unlisted) : unlisted;
	else if (!choice->cut)
		return;
	/* No test was made of the sum. */
	words.word = "";
	vec_add(&choice->table.rows,
		(struct changed_row){ words, label, .remark = "", .with_calls = "" });
}

static struct change_table choose(const struct profile *profile, const struct diffall *all,
				  enum row_kind kind, uint64_t top, const char *title)
{
	struct choice choice = { all, kind, top, { title }, all->change };
	struct calls_by_line calls = { 0 };
	VEC(const struct delta *) deltas = { 0 };

	choice.rest.verdict = VERDICT_NOISE;
	choice.rest.margin = NONE;
	choice.cut_sum =
		(struct change){ all->change.event, .verdict = VERDICT_NOISE, .margin = NONE };
	if (kind == ROW_DIFFOWN)
		calls = index_calls(profile, all);
	vec_each(record, &profile->rows[kind])
		if (((const struct change *)*record)->event == all->change.event)
			vec_add(&deltas, *record);
	vec_sort(&deltas, by_delta_importance);
	vec_each_ptr(delta, &deltas) {
		if (!delta->change.old.period && !delta->change.new.period)
			continue;
		if (is_wanted(&choice, &delta->change))
			list_row(&choice, delta, &calls);
		else
			cut_row(&choice, &delta->change);
	}
	if (choice.table.rows.len)
		list_rest(&choice, deltas.len);
	vec_release(&deltas);
	vec_release(&calls);
	return choice.table;
}

static bool has_own_lines(const struct profile *profile, const struct diffall *all)
{
	vec_each_ptr(delta, &profile->diffown)
		if (delta->change.event == all->change.event && delta->file)
			return true;
	return false;
}

struct changes changes_gather(const struct profile *profile, const struct diffall *all,
			      uint64_t top)
{
	return (struct changes){
		has_own_lines(profile, all)
			? choose(profile, all, ROW_DIFFOWN, top,
				 "Your lines, with the library code that they call")
			: choose(profile, all, ROW_DIFFLINE, top, "Lines, by self cost"),
		choose(profile, all, ROW_DIFFFUNC, top, "Functions, by self cost")
	};
}

void changes_release(struct changes *changes)
{
	vec_each(row, &changes->lines.rows)
		vec_release(&row->calls);
	vec_release(&changes->lines.rows);
	vec_release(&changes->functions.rows);
}

const char *changes_whole_name(const struct profile *profile, const struct diffall *all)
{
	const struct event *event = all->change.event;
	bool is_per_run = (all->old_runs != NONE && all->old_runs > 1) ||
			  (all->new_runs != NONE && all->new_runs > 1);
	bool names_event = profile->diffall.len > 1 || !event_is_cpu_time(event);

	return intern_printf("%% of the old %s%s%s%s", units_amount(event, all->change.old.period),
			     names_event ? " of " : "", names_event ? event->name : "",
			     is_per_run ? " a run" : "");
}

const char *changed_calls_phrase(const struct changed_row *row,
				 const char *(*spell)(struct str name))
{
	struct buf phrase = { 0 };

	vec_each(call, &row->calls) {
		buf_printf(&phrase, "%s%s %s", phrase.len ? ", " : "", spell(str_of(call->name)),
			   call->change.amount);
		if (*call->remark)
			buf_printf(&phrase, " (%s)", call->remark);
	}
	return intern_buf(&phrase);
}
