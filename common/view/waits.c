/* Who made a line wait, and the single waits and bursts of work that stand out. */
#include <inttypes.h>

#include "common/view/views.h"

enum { CAUSES_SHOWN = 3 };

/* In percent of a line's blocked time, and of all the blocked time that is not idle. */
#define CAUSE_SHOWN_MIN 10.0
#define UNKNOWN_SHOWN_MIN 10.0

struct blamed {
	struct blame cause;
	uint64_t period;
};

struct held {
	struct waiter waiter;
	uint64_t blocked, delayed; /* the second leaves out what is idle */
};

static const char *outsider_phrase(enum outsider what)
{
	static const char *const phrases[] = {
		[OUTSIDER_NONE] = "something outside the recording",
		[OUTSIDER_TIMER] = "a timer",
		[OUTSIDER_DISK] = "a disk",
		[OUTSIDER_NETWORK] = "the network",
		[OUTSIDER_INTERRUPT] = "an interrupt",
		[OUTSIDER_PROCESS] = "a process outside the recording",
	};

	return phrases[what < COUNT_OF(phrases) ? what : OUTSIDER_NONE];
}

static const char *doing_phrase(const struct blame *cause)
{
	if (cause->state == BLAME_RUNNING)
		return "ran";
	if (cause->state == BLAME_RUNNABLE)
		return "waited for a CPU";
	return cause->what == OUTSIDER_TIMER ? "slept"
	       : cause->what ? intern_printf("waited for %s", outsider_phrase(cause->what))
			     : "waited";
}

/* `who` is the cause's thread. */
static struct view_row cause_row(const struct report *report, const struct blame *cause,
				 const char *who, uint64_t period)
{
	struct view_row row = { ROLE_CAUSE };

	if (cause->state == BLAME_UNKNOWN || cause->state >= BLAME_OUTSIDE) {
		row.words = cause->state == BLAME_OUTSIDE
				    ? intern_printf("for %s", outsider_phrase(cause->what))
				    : "for a cause that is not known";
		return row;
	}
	row.words =
		intern_printf("while %s %s", text_or(who, "another thread"), doing_phrase(cause));
	if (cause->file) {
		row.topic = (struct topic){ TOPIC_LINE, cause->file, cause->line, period };
		row.words = intern_printf("%s at %s", row.words,
					  place_cell(report, cause->file, cause->line).text);
		row.name = source_cell(report, cause->file, cause->line, NULL).text;
	} else if (cause->function && *cause->function != '[') {
		row.words = intern_printf("%s in", row.words);
		row.name = cause->function;
	}
	return row;
}

static void add_cause(struct view *view, struct view_row row, size_t column, uint64_t period)
{
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

	cells[column] = (view->columns[column].type == AS_SHARE ? share_cell
								: amount_cell)(view->scale, period);
	row.cells = cells;
	view_add_row(view, row);
}

static bool is_of(const struct bycause *row, struct waiter waiter)
{
	if (row->file != waiter.file || row->line != waiter.line ||
	    row->function != waiter.function)
		return false;
	return !waiter.pool || row->pool == waiter.pool;
}

void view_add_causes(struct view *view, const struct report *report, struct waiter waiter,
		     size_t column)
{
	GROUPS(struct blamed) causes = { 0 };
	uint64_t blocked = 0;

	vec_each_ptr(row, &profile_rows(report->profile, view->scale.event)->bycause) {
		const struct blame *cause = &row->cause;

		if (!is_of(row, waiter))
			continue;
		blocked += row->cost.self.period;
		group_of(&causes,
			 KEY(cause->file, cause->line, cause->state, cause->what, cause->thread,
			     cause->function),
			 *cause)
			->period += row->cost.self.period;
	}
	vec_rank(part, &causes, MOST(part->period));
	/* That alone is no news: the gap says it once, for all lines. */
	if (causes.len == 1 && !causes.at->cause.state)
		return;
	for (size_t i = 0; i < MIN(causes.len, CAUSES_SHOWN); i++) {
		const struct blamed *part = &causes.at[i];

		if (!i || percent(part->period, blocked) >= CAUSE_SHOWN_MIN)
			add_cause(view,
				  cause_row(report, &part->cause, part->cause.thread, part->period),
				  column, part->period);
	}
}

static struct view_cell where_cell(const struct report *report, struct waiter waiter)
{
	return waiter.file ? place_cell(report, waiter.file, waiter.line)
			   : (struct view_cell){ text_or(waiter.function, "-"), TONE_FAINT };
}

void view_waits(struct document *document, const struct report *report, const struct total *total)
{
	struct view *view = view_open(
		document, "waits", "Waits, and their causes", "summed over threads; idle ones last",
		{ total->event },
		{ { "waiting", AS_AMOUNT }, { "line", AS_PLACE }, { "source", AS_SOURCE } });
	GROUPS(struct held) lines = { 0 };
	bool any_known = false;

	vec_each_ptr(row, &profile_rows(report->profile, total->event)->bycause) {
		struct held *line = group_of(&lines, KEY(row->file, row->line, row->function),
					     { row->file, row->line, row->function });

		line->blocked += row->cost.self.period;
		line->delayed += row->kind == WAIT_IDLE ? 0 : row->cost.self.period;
		any_known |= row->cause.state != BLAME_UNKNOWN;
	}
	vec_rank(line, &lines, MOST(line->delayed), MOST(line->blocked));
	for (size_t i = 0; any_known && i < MIN(lines.len, report_top(report)); i++) {
		const struct waiter waiter = lines.at[i].waiter;

		view_add(view, ROLE_ENTRY,
			 { waiter.file ? TOPIC_LINE : TOPIC_WORDS, waiter.file, waiter.line,
			   lines.at[i].blocked },
			 CELLS(amount_cell(view->scale, lines.at[i].blocked),
			       where_cell(report, waiter),
			       source_cell(report, waiter.file, waiter.line, NULL)));
		view_add_causes(view, report, waiter, 0);
	}
}

static const char *thread_phrase(const char *name, uint64_t tid)
{
	return tid == NONE ? name
			   : intern_printf("%s (tid %" PRIu64 ")", text_or(name, "a thread"), tid);
}

static void add_stall(struct view *view, const struct report *report, const struct stall *stall)
{
	const struct waiter waiter = { stall->file, stall->line, stall->function };
	const char *state = stall->standing == STANDING_IDLE ? "idle"
			    : stall->state == STATE_RUNNING  ? "running"
			    : stall->state == STATE_BLOCKED  ? "blocked"
							     : "runnable";

	view_add(view, ROLE_ENTRY,
		 { TOPIC_LINE, stall->file, stall->line, stall->length, .range = stall->range },
		 CELLS(amount_cell(view->scale, stall->length), number_cell(stall->count),
		       amount_cell(view->scale, stall->median),
		       amount_cell(view->scale, stall->longest), { state },
		       where_cell(report, waiter),
		       source_cell(report, stall->file, stall->line, NULL)));
	if (stall->cause.state)
		add_cause(view,
			  cause_row(report, &stall->cause,
				    thread_phrase(stall->cause.thread, stall->cause_tid),
				    stall->cause_period),
			  0, stall->cause_period == NONE ? 0 : stall->cause_period);
	view_add(view, ROLE_PART,
		 .words = intern_printf(
			 "in %s; --time %s",
			 text_or(thread_phrase(stall->thread, stall->tid), "a thread"),
			 stall->range));
}

void view_stalls(struct document *document, const struct report *report, const struct total *total)
{
	struct view *view = view_open(
		document, "stalls", "Stalls",
		"the most unusual first; count, median and max are the line's", { total->event },
		{ { "length", AS_AMOUNT },
		  { "count", AS_NUMBER },
		  { "median", AS_AMOUNT },
		  { "max", AS_AMOUNT },
		  { "state", AS_NAME },
		  { "line", AS_PLACE },
		  { "source", AS_SOURCE } });
	const struct profile *profile = report->profile;

	for (size_t i = 0;
	     total == profile_wall(profile) && i < MIN(profile->stalls.len, report_top(report));
	     i++)
		add_stall(view, report, profile->stalls.at[i]);
	if (view->rows.len && profile->stalls.at[0]->standing != STANDING_OUT)
		view_say(view, SAY_FAINT,
			 "None stands out from the usual for its line; these are the longest.");
}

static const char *unknown_cure(const struct profile *profile)
{
	if (profile_has_meta(profile, "sampler", intern_text("ptrace")))
		return "ptrace tells only who owns a mutex and who is joined; for the rest, record "
		       "as root "
		       "with: hotlines --wall -- COMMAND";
	return "their wake-ups were lost, left out or not recorded, or came after the end; record "
	       "all "
	       "of the run as root with: hotlines --wall -- COMMAND";
}

void view_unknown_causes(struct document *document, const struct report *report,
			 const struct total *total)
{
	const struct event_rows *rows = profile_rows(report->profile, total->event);
	struct view *view =
		view_open(document, "gaps", "Waits without a cause", "summed over threads",
			  { total->event }, { { "waiting", AS_AMOUNT } }, .shape = SHAPE_WARNINGS);
	uint64_t blocked = 0, unknown = 0;

	vec_each_ptr(row, &rows->bycause) {
		uint64_t period = row->kind == WAIT_IDLE ? 0 : row->cost.self.period;

		blocked += period;
		unknown += row->cause.state ? 0 : period;
	}
	/* A thread that is alone has nobody to wait for, and a stream made by hand no recorder. */
	if (!report->profile->format || rows->bythread.len < 2 ||
	    percent(unknown, blocked) < UNKNOWN_SHOWN_MIN ||
	    percent(unknown, report_scale(report, total).whole) < WARNED_MIN)
		return;
	view_add(view, ROLE_ENTRY, { TOPIC_WORDS, .period = unknown },
		 CELLS(amount_cell(view->scale, unknown)), "blocked for a cause that is not known");
	view_add(view, ROLE_ASIDE, .words = unknown_cure(report->profile));
}
