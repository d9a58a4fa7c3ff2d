/* The user's own lines, each with the library calls that make up its cost. */
#include "common/cost/contention.h"
#include "common/cost/shown.h"
#include "common/report/pool_lines.h"
#include "common/stream/event.h"
#include "common/view/shares.h"
#include "common/view/views.h"

/* In percent. Less cost than this under no own line is not worth a row. */
#define UNOWNED_SHOWN_MIN 5.0

struct own_line {
	const char *file; /* NULL for the samples that no own line leads to */
	uint64_t line, period;
	VEC(const struct byvia *) vias; /* the costliest first */
	VEC(const struct bypool *) waits;
};

struct own_lines {
	GROUPS(struct own_line) all;
};

struct library_call {
	const char *words, *name;
	uint64_t period;
	struct shares ends;
};

static struct own_line *line_at(struct own_lines *lines, const char *file, uint64_t line)
{
	return group_of(&lines->all, KEY(file, line), file, line);
}

/* Idle time has its place in the headline. */
static void add_all(struct own_lines *lines, const struct event_rows *rows)
{
	vec_each_ptr(row, &rows->byown)
		if (row->cost.self.period)
			line_at(lines, row->file, row->line)->period += row->cost.self.period;
	vec_each_ptr(via, &rows->byvia) {
		struct own_line *line = group_find(&lines->all, KEY(via->file, via->line));

		if (line && !via->file && via->end && via->end->owner == OWNER_IDLE)
			line->period -= MIN(line->period, via->cost.self.period);
		else if (line)
			vec_add(&line->vias, via);
	}
}

static bool ends_runnable(const struct byvia *via)
{
	return via->end && text_is(via->end->name, RUNNABLE_NAME);
}

/* Waiting for a CPU is said in words, and not as a call of whatever interrupted the line. */
static void add_path(struct own_lines *lines, const struct event_rows *rows)
{
	add_all(lines, rows);
	vec_each(line, &lines->all) {
		size_t kept = 0;

		vec_each_ptr(via, &line->vias)
			if (!ends_runnable(via))
				line->vias.at[kept++] = via;
		line->vias.len = kept;
	}
	vec_each_ptr(row, &rows->bypool) {
		struct own_line *line = group_find(&lines->all, KEY(row->file, row->line));

		if (line && row->state == STATE_RUNNABLE)
			vec_add(&line->waits, row);
	}
}

/* Threads that only wait are left out, or their sum would bury the rest. Waits stand for calls. */
static void add_working_pools(struct own_lines *lines, const struct event_rows *rows)
{
	vec_each_ptr(row, &rows->bypool) {
		struct own_line *line;

		if (row->pool->role == POOL_WAITING)
			continue;
		line = line_at(lines, row->file, row->line);
		line->period += row->cost.self.period;
		if (row->state != STATE_RUNNING)
			vec_add(&line->waits, row);
	}
}

static void add_call(struct view *view, const struct own_line *line, struct library_call *call)
{
	struct view_cell share = share_cell(view->scale, call->period);

	if (percent(call->period, line->period) >= CALL_IS_LINE_MIN)
		share.text = "";
	view_add(view, ROLE_CALL, .cells = CELLS(share), call->words, call->name,
		 .in_passing = true);
	view_add_end(view, 0, call->name, call->period, &call->ends);
}

static void add_calls(struct view *view, const struct own_line *line)
{
	GROUPS(struct library_call) calls = { 0 };

	vec_each_ptr(via, &line->vias) {
		const struct func *callee = via->file ? via->callee : via->end;
		struct library_call *call;

		if (!callee)
			continue;
		call = group_of(&calls, KEY(shown_name(callee)), NULL, shown_name(callee));
		call->period += via->cost.self.period;
		if (via->end)
			shares_add(&call->ends, library_end_name(via->end), via->cost.self.period);
	}
	vec_each_ptr(row, &line->waits) {
		bool is_blocked = row->state == STATE_BLOCKED;
		const char *name = is_blocked ? wait_name(row) : NULL;

		group_of(&calls, KEY(name), is_blocked ? "waiting in" : "waiting for a CPU", name)
			->period += row->cost.self.period;
	}
	vec_rank(call, &calls, MOST(call->period), call->name);
	for (size_t i = 0; i < MIN(calls.len, CALLS_SHOWN); i++)
		if (percent(calls.at[i].period, line->period) >= CALL_SHOWN_MIN)
			add_call(view, line, &calls.at[i]);
}

/* Threads that hold each other up without sleeping look like work, so the reader must be told. */
static void add_contention(struct view *view, const struct profile *profile,
			   const struct own_line *line)
{
	struct shares spins = { 0 };
	uint64_t locked = 0;

	vec_each_ptr(via, &line->vias) {
		const char *words = via->spinning ? contention_of_call(profile, via) : NULL;

		if (words)
			shares_add(&spins, words, via->spinning);
		locked += via->locked;
	}
	if (percent(locked, line->period) >= END_PARTLY_MIN)
		shares_add(&spins,
			   "at a locked instruction: contention, if threads share its memory",
			   contention_on_line(profile, view->scale.event, line->file, line->line));
	vec_each(spin, &spins.all)
		if (percent(spin->period, line->period) >= END_PARTLY_MIN)
			view_add(view, ROLE_FINDING,
				 .cells = CELLS(share_cell(view->scale, spin->period)), spin->name,
				 .in_passing = true);
}

/* On the critical path, a line during which one core or none is busy is a serial phase. */
static void add_busy_cores(struct view *view, const struct profile *profile,
			   const struct own_line *line)
{
	uint64_t busy = 0, period = 0;

	vec_each_ptr(row, &profile_rows(profile, view->scale.event)->bypool)
		if (row->busy != NONE && row->file == line->file && row->line == line->line) {
			busy += row->busy;
			period += row->cost.self.period;
		}
	if (period)
		view_add(view, ROLE_PART, .words = busy_phrase(busy, period));
}

static void add_line(struct view *view, const struct report *report, const struct own_line *line)
{
	struct remark_list remarks = remarks_on_line(&report->remarks, line->file, line->line);

	view_add(view, ROLE_ENTRY,
		 { TOPIC_LINE, line->file, line->line, line->period,
		   .column = line->vias.len ? line->vias.at[0]->column : 0 },
		 CELLS(share_cell(view->scale, line->period),
		       place_cell(report, line->file, line->line),
		       source_cell(report, line->file, line->line, NULL)));
	add_calls(view, line);
	add_contention(view, report->profile, line);
	add_busy_cores(view, report->profile, line);
	if (line->waits.len)
		view_add_causes(view, report, (struct waiter){ line->file, line->line }, 0);
	for (size_t i = 0; i < MIN(remarks.len, LOOP_REMARKS_SHOWN); i++)
		view_add(view, ROLE_REMARK,
			 { .file = line->file, line->line, .column = remarks.at[i]->column },
			 .words = remark_at_line(report->profile, remarks.at[i]));
}

bool has_own_lines(const struct report *report, const struct total *total)
{
	vec_each_ptr(row, &profile_rows(report->profile, total->event)->byown)
		if (row->file && row->cost.self.period)
			return true;
	return false;
}

void view_own_lines(struct document *document, const struct report *report,
		    const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	bool is_of_workers = scale.as_amounts && event_has_waits(scale.event);
	struct view *view =
		view_open(document, "lines", "Your lines",
			  is_of_workers ? "% of the time of the threads that work"
					: report_scale_remark(report, scale),
			  is_of_workers ? (struct scale){ scale.event, scale.whole } : scale,
			  { { "share", AS_SHARE }, { "line", AS_PLACE }, { "source", AS_SOURCE } });
	uint64_t whole = MIN(scale.whole, total->selected.period);
	struct own_lines lines = { 0 };
	const struct own_line *unowned;
	size_t count = 0;

	line_at(&lines, NULL, NONE);
	(total == wall_total(report->profile) ? add_working_pools
	 : event_is_path(total->event)
		 ? add_path
		 : add_all)(&lines, profile_rows(report->profile, total->event));
	vec_rank(line, &lines.all, !line->file, MOST(line->period), line->file, line->line);
	for (; lines.all.at[count].file && report_lists(report, LEADING_TABLE, count,
							percent(lines.all.at[count].period, whole));
	     count++)
		add_line(view, report, &lines.all.at[count]);
	vec_each(row, &view->rows)
		if (row->role == ROLE_CALL)
			view->title = "Your lines, with the library code that they call";
	unowned = vec_last(&lines.all);
	if (!count || percent(unowned->period, whole) < UNOWNED_SHOWN_MIN)
		return;
	view_add(view, ROLE_ENTRY, { TOPIC_WORDS }, CELLS(share_cell(view->scale, unowned->period)),
		 "under none of your lines");
	add_calls(view, unowned);
	add_contention(view, report->profile, unowned);
	add_busy_cores(view, report->profile, unowned);
}
