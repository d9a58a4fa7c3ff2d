#include "common/view/changes.h"

#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/heap_words.h"
#include "common/report/verdict.h"
#include "common/stream/event.h"
#include "common/stream/schema.h"

enum { LINES_SHOWN = 10, FUNCTIONS_SHOWN = 8, NOISE_SHOWN = 3, CHANGED_CALLS_SHOWN = 4 };
enum change_column { VERDICT, SHARE, MARGIN, AMOUNT, BEFORE, AFTER, WITH_CALLS, FIRST_TEXT };

/* In percent of the old total: less is not worth a row, unless it is beyond noise. */
#define NOTABLE_MIN 1.0

/* A table in the making. */
struct changes {
	const struct report *report;
	const struct diffall *all;
	enum row_kind kind;
	bool lists_every;
	struct view *view;
	GROUPS(struct line_changes { VEC(const struct diffcall *) calls; }) by_line;
	size_t listed, noisy, cut; /* rows: all, those listed though within noise, and the others */
	struct change rest;        /* the whole, less the rows that are listed */
	struct change cut_sum;
};

static uint64_t size_of(int64_t change)
{
	return change < 0 ? -(uint64_t)change : (uint64_t)change;
}

/* Modulo 2^64, so that an edited stream cannot overflow it. */
static int64_t difference(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a - (uint64_t)b);
}

static bool is_notable(const struct diffall *all, int64_t change)
{
	return percent(size_of(change), MAX(all->change.old.period, 1)) >= NOTABLE_MIN;
}

static bool is_beyond_noise(const struct change *change)
{
	return change->verdict == VERDICT_GREW || change->verdict == VERDICT_SHRANK;
}

enum tone tone_of(const struct change *change)
{
	return change->verdict == VERDICT_GREW     ? TONE_WORSE
	       : change->verdict == VERDICT_SHRANK ? TONE_BETTER
						   : TONE_FAINT;
}

struct view_cell change_cell(const struct diffall *all, int64_t change, enum tone tone)
{
	uint64_t whole = all->change.old.period;
	double share = whole ? 100 * (double)change / (double)whole : 0;

	return (struct view_cell){ whole        ? units_signed_percent(share)
				   : change > 0 ? "new"
						: "",
				   tone, (uint64_t)change, share };
}

static const char *amount_of(const struct diffall *all, uint64_t period)
{
	return period ? units_amount(all->change.event, period) : "0";
}

struct view_cell side_cell(const struct diffall *all, struct amount part, struct amount whole)
{
	return (struct view_cell){ all->by == BASIS_SHARE ? units_share(part.period, whole.period)
							  : amount_of(all, part.period),
				   TONE_FAINT, part.period, percent(part.period, whole.period) };
}

static void put_figures(struct view_cell *cells, const struct diffall *all,
			const struct change *change)
{
	double margin = percent(change->margin, all->change.old.period);
	enum tone tone = tone_of(change);

	/* Rows of sides that cannot be compared have no interval, though the whole has one. */
	if (change->margin != NONE || all->change.margin == NONE)
		cells[VERDICT] =
			(struct view_cell){ word_text(verdict_words, change->verdict), tone };
	if (change->margin != NONE && margin > 0)
		cells[MARGIN] = (struct view_cell){ intern_printf("%.1f%%", margin), TONE_FAINT,
						    change->margin, margin };
	cells[SHARE] = cells[AMOUNT] = change_cell(all, change->change, tone);
	cells[AMOUNT].text = intern_printf("%s%s",
					   change->change < 0 ? "-"
					   : change->change   ? "+"
							      : "",
					   amount_of(all, size_of(change->change)));
	cells[BEFORE] = side_cell(all, change->old, all->change.old);
	cells[AFTER] = side_cell(all, change->new, all->change.new);
}

static struct view *open_changes(struct document *document, const struct report *report,
				 const struct diffall *all, const char *name, const char *title)
{
	const char *event = verdict_event(report->profile, all);
	bool is_per_run = (all->old_runs != NONE && all->old_runs > 1) ||
			  (all->new_runs != NONE && all->new_runs > 1);

	return view_open(
		document, name, title,
		intern_printf("%s %s%s%s%s", all->change.old.period ? "% of the old" : "from",
			      units_amount(all->change.event, all->change.old.period),
			      event ? " " : "", text_or(event, ""), is_per_run ? " a run" : ""),
		{ all->change.event, all->change.old.period },
		{ { "verdict", AS_VERDICT },
		  { "change", AS_CHANGE },
		  { "margin", AS_MARGIN },
		  { "amount", AS_DIFFERENCE },
		  { "before", AS_AMOUNT, true },
		  { "after", AS_AMOUNT, true },
		  { "total", AS_CHANGE } });
}

void view_verdict(struct document *document, const struct report *report, const struct diffall *all,
		  bool as_table)
{
	struct view *view = view_open(document, "verdict", .scale = { all->change.event },
				      .shape = SHAPE_OPENING);
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

	view_say(view, SAY_HEADLINE, verdict_sentence(report->profile, all));
	/* The events of a heap share their caveats. */
	if (all == report->profile->diffall.at[0] || !profile_is_heap(report->profile))
		view_say(view, SAY_PLAIN, verdict_caveat(all));
	if (!as_table)
		return;
	view = open_changes(document, report, all, "changed-total", NULL);
	view->columns[WITH_CALLS].title = "adjusted";
	put_figures(cells, all, &all->change);
	cells[WITH_CALLS] = change_cell(all, all->change.adjusted, TONE_PLAIN);
	view_add(view, .cells = cells);
}

/* The adjusted change is needed where it lies outside the interval, or alone explains the verdict.
 */
static bool load_matters(const struct change *change)
{
	uint64_t load = size_of(difference(change->change, change->adjusted));
	enum verdict as_measured = size_of(change->change) <= change->margin ? VERDICT_NOISE
				   : change->change > 0                      ? VERDICT_GREW
									     : VERDICT_SHRANK;

	return load > change->margin || (load && as_measured != change->verdict);
}

/* A call is shown if it is much of a real change of its line, or a real change itself. */
static bool explains(const struct diffall *all, const struct change *call,
		     const struct change *line)
{
	return (is_beyond_noise(line) && size_of(call->change) >= size_of(line->change) / 10) ||
	       (is_beyond_noise(call) && is_notable(all, call->change));
}

/* A call with a sample or two on one side may well be there on the other. */
static const char *call_remark(const struct change *call)
{
	if (!is_beyond_noise(call))
		return NULL;
	return !amount_any(call->old) ? "(new)" : !amount_any(call->new) ? "(gone)" : NULL;
}

static void add_calls(struct changes *table, const struct delta *line)
{
	struct line_changes *found =
		group_find(&table->by_line, KEY(line->file, line->old_line, line->new_line));
	size_t shown = 0;

	if (!found)
		return;
	vec_rank_ptr(call, &found->calls, !is_beyond_noise(&call->change),
		     MOST(size_of(call->change.change)), call->callee);
	vec_each_ptr(call, &found->calls) {
		struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

		if (!explains(table->all, &call->change, &line->change) ||
		    shown++ >= CHANGED_CALLS_SHOWN)
			continue;
		put_figures(cells, table->all, &call->change);
		/* Only the shares of the lines add up. */
		cells[VERDICT].text = cells[SHARE].text = cells[MARGIN].text = "";
		view_add(table->view, ROLE_CALL, .cells = cells, NULL,
			 shown_row_name(NULL, call->callee), call_remark(&call->change));
	}
}

static struct view_cell changed_place(const struct report *report, const struct delta *delta)
{
	const char *mark = delta->pairing == PAIRING_EDITED    ? " edited"
			   : delta->pairing == PAIRING_ADDED   ? " added"
			   : delta->pairing == PAIRING_REMOVED ? " removed"
							       : "",
		   *place = report_code_place(report, delta->file,
					      delta->new_line != NONE ? delta->new_line
								      : delta->old_line,
					      delta->function, delta->dso_path);

	return (struct view_cell){ intern_printf("%s%s", place, mark), TONE_FAINT };
}

static void put_subject(struct view_cell *cells, const struct changes *table,
			const struct delta *delta)
{
	const char *function = text_or(delta->shown, shown_row_name(NULL, delta->function));

	if (table->kind != ROW_DIFFOWN)
		cells[WITH_CALLS] = change_cell(table->all, delta->total_change, TONE_FAINT);
	if (table->kind == ROW_DIFFFUNC) {
		cells[FIRST_TEXT] = (struct view_cell){ function };
		cells[FIRST_TEXT + 1] = changed_place(table->report, delta);
	} else {
		cells[FIRST_TEXT] = changed_place(table->report, delta);
		cells[FIRST_TEXT + 1] =
			(struct view_cell){ delta->text ? intern(str_trim(text_bytes(delta->text)))
							: intern_printf("in %s", function) };
		cells[FIRST_TEXT + 2] = (struct view_cell){ table->lists_every ? function : NULL };
	}
}

/* A line that only the old side has gets no place: its number would lead to another line. */
static void add_row(struct changes *table, const struct delta *delta)
{
	const struct change *change = &delta->change;
	bool is_unowned = table->kind == ROW_DIFFOWN && !delta->file;
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

	put_figures(cells, table->all, change);
	if (!is_unowned)
		put_subject(cells, table, delta);
	view_add(table->view, ROLE_ENTRY,
		 { is_unowned ? TOPIC_WORDS : TOPIC_LINE, delta->file, delta->new_line }, cells,
		 is_unowned ? "under none of your lines" : NULL);
	if (delta->old_text)
		view_add(table->view, ROLE_ASIDE, .words = "was",
			 intern(str_trim(text_bytes(delta->old_text))));
	if (cells[MARGIN].text && load_matters(change))
		view_add(table->view, ROLE_ASIDE,
			 .cells = CELLS([SHARE] = change_cell(table->all, change->adjusted,
							      TONE_FAINT)),
			 "beyond the machine's load");
	if (table->kind == ROW_DIFFOWN)
		add_calls(table, delta);
	table->listed++;
	table->noisy += !is_beyond_noise(change);
	table->rest.change = difference(table->rest.change, change->change);
	table->rest.old.period -= MIN(table->rest.old.period, change->old.period);
	table->rest.new.period -= MIN(table->rest.new.period, change->new.period);
}

static void cut_row(struct changes *table, const struct change *change)
{
	table->cut++;
	table->cut_sum.change = difference(table->cut_sum.change, difference(0, change->change));
	amount_add(&table->cut_sum.old, change->old);
	amount_add(&table->cut_sum.new, change->new);
}

static bool is_wanted(const struct changes *table, const struct change *change)
{
	uint64_t top = table->report->top;

	if (table->lists_every)
		return true;
	if (top)
		return table->listed < top && (change->change || is_beyond_noise(change));
	return table->listed < (table->kind == ROW_DIFFFUNC ? FUNCTIONS_SHOWN : LINES_SHOWN) &&
	       (is_beyond_noise(change) ||
		(table->noisy < NOISE_SHOWN && is_notable(table->all, change->change)));
}

/* The row that makes the table add up. Figures per run are rounded, so each row may be off by 1. */
static void add_rest(struct changes *table)
{
	const char *label = units_count(table->cut, table->kind == ROW_DIFFFUNC ? "more function"
										: "more line"),
		   *unlisted = table->kind == ROW_DIFFOWN ? "under none of your lines"
							  : "cost that has no row";
	/* The whole of wall is one thread's time, which rows summed over threads are no part of. */
	const struct change *rest =
		event_has_waits(table->all->change.event) ? &table->cut_sum : &table->rest;
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

	if (size_of(difference(rest->change, table->cut_sum.change)) > table->listed + table->cut)
		label = table->cut ? intern_printf("%s, and %s", label, unlisted) : unlisted;
	else if (!table->cut)
		return;
	put_figures(cells, table->all, rest);
	/* No test was made of the sum. */
	cells[VERDICT].text = NULL;
	view_add(table->view, ROLE_ENTRY, { TOPIC_WORDS }, cells, label);
}

static struct view *open_table(struct document *document, const struct report *report,
			       const struct diffall *all, enum row_kind kind)
{
	static const struct view_column of_lines[] = { { "line", AS_PLACE },
						       { "source", AS_SOURCE },
						       { "function", AS_FUNCTION, true } },
					of_functions[] = { { "function", AS_FUNCTION },
							   { "where", AS_PLACE },
							   { 0 } };
	struct view *view =
		kind == ROW_DIFFFUNC ? open_changes(document, report, all, "changed-functions",
						    "Functions, by self cost")
		: kind == ROW_DIFFOWN
			? open_changes(document, report, all, "changed-lines",
				       "Your lines, with the library code that they call")
			: open_changes(document, report, all, "changed-hot-lines",
				       "Lines, by self cost");

	memcpy(view->columns + FIRST_TEXT, kind == ROW_DIFFFUNC ? of_functions : of_lines,
	       sizeof(of_lines));
	return view;
}

static void add_table(struct document *document, const struct report *report,
		      const struct diffall *all, enum row_kind kind, bool lists_every)
{
	const struct event_rows *rows = profile_rows(report->profile, all->change.event);
	const struct change none = { all->change.event, .verdict = VERDICT_NOISE, .margin = NONE };
	struct changes table = {
		report,       all, kind, lists_every, open_table(document, report, all, kind),
		.rest = none, none
	};
	VEC(const struct delta *) deltas = { 0 };

	table.rest.change = all->change.change;
	table.rest.old = all->change.old;
	table.rest.new = all->change.new;
	vec_each_ptr(call, &rows->diffcall) {
		struct line_changes *line = group_of(
			&table.by_line, KEY(call->file, call->old_line, call->new_line), 0);

		if (call->change.change)
			vec_add(&line->calls, call);
	}
	vec_each(record, &rows->rows[kind])
		vec_add(&deltas, *record);
	vec_rank_ptr(delta, &deltas, !is_beyond_noise(&delta->change),
		     MOST(size_of(delta->change.change)), MOST(size_of(delta->total_change)),
		     delta->file, delta->new_line, delta->function);
	vec_each_ptr(delta, &deltas) {
		if (!delta->change.old.period && !delta->change.new.period && !lists_every)
			continue;
		if (is_wanted(&table, &delta->change))
			add_row(&table, delta);
		else
			cut_row(&table, &delta->change);
	}
	if (table.listed && !lists_every)
		add_rest(&table);
}

void view_changes(struct document *document, const struct report *report, const struct diffall *all,
		  enum row_kind kind)
{
	add_table(document, report, all, kind, false);
}

void view_every_change(struct document *document, const struct report *report,
		       const struct diffall *all, enum row_kind kind)
{
	add_table(document, report, all, kind, true);
}

enum row_kind changed_lines_kind(const struct report *report, const struct diffall *all)
{
	vec_each_ptr(delta, &profile_rows(report->profile, all->change.event)->diffown)
		if (delta->file)
			return ROW_DIFFOWN;
	return ROW_DIFFLINE;
}
