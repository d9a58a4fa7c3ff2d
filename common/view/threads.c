/* Whose time it is: the tables by pool of threads, and by thread. */
#include "common/report/pool_lines.h"
#include "common/view/shares.h"
#include "common/view/views.h"

enum { POOLS_OPENED = 3, POOLS_LISTED = 6, LINES_SHOWN = 6, WAITS_SHOWN = 3 };

/* In percent of a pool's time, of one of its threads', and of all the work. */
#define LINE_SHOWN_MIN 2.0
#define WAIT_SHOWN_MIN 25.0
#define POOL_MATTERS_MIN 5.0

static struct view *open_times(struct document *document, const struct total *total,
			       const char *name, const char *title, const char *remark)
{
	return view_open(document, name, title, remark, { total->event },
			 { { "CPU", AS_AMOUNT },
			   { "waiting", AS_AMOUNT },
			   { "threads", AS_NAME },
			   { "line", AS_PLACE },
			   { "source", AS_SOURCE },
			   { "waits in", AS_FUNCTION } });
}

static struct view_cell time_cell(const struct view *view, uint64_t period)
{
	return period ? amount_cell(view->scale, period) : (struct view_cell){ "-" };
}

/* The call in which the line waits most, if it waits much. */
static struct view_cell wait_cell(const struct pool_line *line)
{
	struct shares waits = { 0 };

	vec_each_ptr(row, &line->waits)
		shares_add(&waits, wait_name(row), row->cost.self.period);
	shares_rank(&waits);
	if (line->waiting <= line->running / 10 || waits.all.at->name == line->function)
		return (struct view_cell){ 0 };
	return (struct view_cell){ waits.all.at->name, TONE_LIBRARY };
}

/* `figures` are the first two cells. */
static void add_line(struct view *view, const struct report *report,
		     const struct view_cell *figures, const struct thread_pool *pool, bool is_named,
		     const struct pool_line *line)
{
	const struct view_cell function = { text_or(line->function, "-"), TONE_FAINT };

	view_add(view, ROLE_ENTRY,
		 { line->file ? TOPIC_LINE : TOPIC_WORDS, line->file, line->line,
		   line->running + line->waiting },
		 CELLS(figures[0], figures[1],
		       { is_named ? pool_title(report->profile, pool) : NULL },
		       line->file ? place_cell(report, line->file, line->line) : function,
		       source_cell(report, line->file, line->line, NULL), wait_cell(line)));
	if (line->waiting > line->running / 10)
		view_add_causes(view, report,
				(struct waiter){ line->file, line->line, line->function, pool }, 1);
}

#define TIMES(view, of) CELLS(time_cell(view, (of)->running), time_cell(view, (of)->waiting))

/* A line is shown for its part of the pool's time, or of its work. */
static bool is_shown(const struct report *report, const struct pool_lines *pool,
		     const struct pool_line *line, size_t shown)
{
	if (report->top)
		return shown < report->top;
	return shown < LINES_SHOWN &&
	       (!shown ||
		percent(line->running + line->waiting, pool->running + pool->waiting) >=
			LINE_SHOWN_MIN ||
		(pool->pool->role != POOL_MAIN && percent(line->running, pool->running) >= 50));
}

static void open_pool(struct document *document, const struct report *report,
		      const struct total *total, const struct pool_lines *pool)
{
	const char *title = pool_title(report->profile, pool->pool);
	struct view *view = open_times(
		document, total, "pool",
		intern_printf("Time of %s%s", text_is(title, "main thread") ? "the " : "", title),
		pool->pool->threads > 1 ? "summed" : NULL);
	struct pool_line rest = { .running = pool->running, .waiting = pool->waiting };
	size_t shown = 0;

	view->subject = title;
	vec_each(line, &pool->lines) {
		if (!is_shown(report, pool, line, shown))
			continue;
		add_line(view, report, TIMES(view, line), pool->pool, false, line);
		shown++;
		rest.running -= line->running;
		rest.waiting -= line->waiting;
	}
	if (percent(rest.running + rest.waiting, pool->running + pool->waiting) >= LINE_SHOWN_MIN)
		view_add(view, .cells = TIMES(view, &rest),
			 units_count(pool->lines.len - shown, "more line"));
}

/* One thread that sleeps while it holds a lock must not vanish among forty idle namesakes. */
static void add_waits(struct view *view, const struct report *report, const struct pool_lines *pool)
{
	for (size_t i = 0; i < MIN(pool->lines.len, WAITS_SHOWN); i++) {
		const struct pool_line *line = &pool->lines.at[i];

		if (!i || percent(line->waiting, pool->waiting / MAX(pool->pool->threads, 1)) >=
				  WAIT_SHOWN_MIN)
			add_line(view, report, TIMES(view, line), pool->pool, !i, line);
	}
}

static void cut_list(struct view *view, const struct report *report)
{
	size_t most = report->top ? report->top : POOLS_LISTED, entries = 0, listed = 0;

	vec_each(row, &view->rows)
		listed += (entries += row->role == ROLE_ENTRY) <= most;
	if (entries > most)
		view_say(view, SAY_FAINT,
			 intern_printf("  and %zu more; see --top", entries - most));
	view->rows.len = listed;
}

static void view_wall(struct document *document, const struct report *report,
		      const struct total *total, const struct pool_list *list)
{
	const struct pool_lines *pool = list->all.at, *end = pool + list->all.len;
	struct view *view;

	for (; pool < MIN(end - list->all.at, POOLS_OPENED) + list->all.at &&
	       pool->pool->role != POOL_WAITING;
	     pool++)
		open_pool(document, report, total, pool);
	view = open_times(document, total, "pools", "Other threads",
			  "summed, each with its longest line");
	for (; pool < end && pool->pool->role != POOL_WAITING; pool++)
		add_line(view, report, TIMES(view, pool), pool->pool, true, pool->lines.at);
	cut_list(view, report);
	view = open_times(document, total, "idle", "Threads that only wait", "summed");
	for (; pool < end; pool++)
		add_waits(view, report, pool);
	cut_list(view, report);
}

static bool pools_matter(const struct report *report, const struct total *total,
			 const struct pool_lines *busiest)
{
	uint64_t whole = total->selected.period;

	return report->top == ALL_ROWS ||
	       percent(whole - MIN(busiest->running + busiest->waiting, whole), whole) >=
		       POOL_MATTERS_MIN ||
	       busiest->pool->threads > MAX(report->profile->runs.len, 1);
}

void view_pools(struct document *document, const struct report *report, const struct total *total)
{
	struct pool_list list = pool_list_gather(report->profile, total->event);
	struct view *view;

	if (total == wall_total(report->profile)) {
		view_wall(document, report, total, &list);
		return;
	}
	vec_rank(pool, &list.all, MOST(pool->running + pool->waiting), pool->pool->key.index);
	if (!list.all.len || !pools_matter(report, total, list.all.at) ||
	    (list.all.len == 1 && list.all.at->pool->threads == 1 && report->top != ALL_ROWS))
		return;
	view = open_times(document, total, "pools", "Threads, each with its hottest line", NULL);
	view->scale = report_scale(report, total);
	view->columns[0] = (struct view_column){ "share", AS_SHARE };
	vec_each(pool, &list.all) {
		if (pool->pool->members == MEMBERS_PROCESSES)
			view->title = "Programs and threads, each with its hottest line";
		add_line(view, report,
			 CELLS(share_cell(view->scale, pool->running + pool->waiting)), pool->pool,
			 true, pool->lines.at);
		if (pool->busy)
			view_add(view, ROLE_PART,
				 .words = busy_phrase(pool->busy, pool->running + pool->waiting));
	}
	cut_list(view, report);
}

void view_threads(struct document *document, const struct report *report, const struct total *total)
{
	struct view *view =
		view_open(document, "threads", "Each thread", "--tid selects one",
			  report_scale(report, total),
			  { { "share", AS_SHARE }, { "tid", AS_NUMBER }, { "name", AS_NAME } });

	vec_each_ptr(row, &profile_rows(report->profile, total->event)->bythread)
		view_add(view, ROLE_ENTRY, { TOPIC_WORDS, .period = row->cost.self.period },
			 CELLS(share_cell(view->scale, row->cost.self.period),
			       number_cell(row->tid), { row->name }));
}
