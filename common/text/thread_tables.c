#include "common/text/thread_tables.h"

#include <inttypes.h>

#include "common/report/pool_lines.h"

enum {
	TIME_WIDTH = 9,
	PLACE_ROOM_MAX = 32,
	TITLE_ROOM_MAX = 36,
	TEXT_ROOM_MAX = 60,
	WAIT_ROOM = 20
};
enum {
	POOLS_OPENED = 3,
	POOLS_LISTED = 6,
	LINES_SHOWN = 6,
	WAITS_SHOWN = 3,
	THREAD_PARTS_SHOWN = 4
};
/* In percent of a pool's time, and of all the work. */
#define LINE_SHOWN_MIN 2.0
#define POOL_MATTERS_MIN 5.0

struct columns {
	size_t title, place, text;
};

static const char *place_of(const struct report *report, const struct pool_line *line)
{
	return line->file ? report_place(report, line->file, line->line)
			  : shorten_name(text_or(line->function, "-"), PLACE_ROOM_MAX);
}

static const char *text_of(const struct report *report, const struct pool_line *line)
{
	const struct text_line *source =
		line->file ? report_line(report, line->file, line->line) : NULL;

	return intern(str_trim(text_bytes(source ? source->text : NULL)));
}

static void widen(struct columns *columns, const struct report *report,
		  const struct pool_line *line)
{
	columns->place =
		MAX(columns->place, MIN(text_width(place_of(report, line)), PLACE_ROOM_MAX));
	columns->text = MAX(columns->text, MIN(text_width(text_of(report, line)), TEXT_ROOM_MAX));
}

static void put_cell(struct screen *screen, const char *style, const char *text, size_t width)
{
	size_t start = screen->column + 2;

	move_to(screen, start);
	put_within(screen, style, str_of(text), screen->width ? MAX(width, 1) : SIZE_MAX);
	move_to(screen, start + width);
}

/* The call that waits keeps its room; the source text gives way. */
static void write_place(struct report *report, const struct pool_line *line, struct columns columns)
{
	struct screen *screen = &report->screen;
	const char *wait =
		line->wait && line->wait != line->function && line->waiting > line->running / 10
			? shorten_name(line->wait, WAIT_ROOM)
			: "";
	size_t room;

	screen->topic = (struct topic){ line->file ? TOPIC_LINE : TOPIC_WORDS, line->file,
					line->line, line->running + line->waiting };
	put_cell(screen, DIM, place_of(report, line), columns.place);
	room = room_left(screen) - MIN(room_left(screen), *wait ? text_width(wait) + 4 : 2);
	put_cell(screen, PLAIN, text_of(report, line), MIN(columns.text, room));
	put_cell(screen, CALLEE, wait, text_width(wait));
	end_line(screen);
}

static void put_times(struct report *report, const struct total *total, uint64_t running,
		      uint64_t waiting)
{
	put_format(&report->screen, PLAIN, "%*s%*s", TIME_WIDTH,
		   running ? units_amount(total->event, running) : "-", TIME_WIDTH,
		   waiting ? units_amount(total->event, waiting) : "-");
}

static void write_time_titles(struct report *report, const char *heading, const char *remark)
{
	put_heading(report, heading, remark);
	put_format(&report->screen, DIM, "%*s%*s", TIME_WIDTH, "CPU", TIME_WIDTH, "waiting");
	end_line(&report->screen);
}

/* A line is shown for its part of the pool's time, or of its work. */
static bool is_shown(const struct report *report, const struct pool_lines *pool, size_t index,
		     size_t shown)
{
	const struct pool_line *line = &pool->lines.at[index];

	if (report->top)
		return index < report->top;
	return shown < LINES_SHOWN &&
	       (!index ||
		percent(line->running + line->waiting, pool->running + pool->waiting) >=
			LINE_SHOWN_MIN ||
		(pool->pool->role != POOL_MAIN && percent(line->running, pool->running) >= 50));
}

static void write_pool(struct report *report, const struct total *total,
		       const struct pool_lines *pool)
{
	struct pool_line rest = { .running = pool->running, .waiting = pool->waiting };
	struct columns columns = { 0 };
	size_t shown = 0;

	for (size_t i = 0; i < pool->lines.len; i++) {
		if (is_shown(report, pool, i, shown)) {
			widen(&columns, report, &pool->lines.at[i]);
			shown++;
		}
	}
	write_time_titles(report,
			  intern_printf("Time of %s%s",
					pool->pool->role == POOL_MAIN &&
							pool->pool->members == MEMBERS_THREADS
						? "the "
						: "",
					pool_title(report->profile, pool->pool)),
			  pool->pool->threads > 1 ? "summed" : NULL);
	for (size_t i = shown = 0; i < pool->lines.len; i++) {
		const struct pool_line *line = &pool->lines.at[i];

		if (!is_shown(report, pool, i, shown))
			continue;
		put_times(report, total, line->running, line->waiting);
		write_place(report, line, columns);
		rest.running -= line->running;
		rest.waiting -= line->waiting;
		shown++;
	}
	if (percent(rest.running + rest.waiting, pool->running + pool->waiting) < LINE_SHOWN_MIN)
		return;
	put_times(report, total, rest.running, rest.waiting);
	put_format(&report->screen, DIM, "  %s", units_count(pool->lines.len - shown, "more line"));
	end_line(&report->screen);
}

/* One row a pool, with its longest line. */
static void write_list(struct report *report, const struct total *total,
		       const struct pool_lines *pools, size_t count, bool with_times)
{
	size_t listed = MIN(count, report->top ? report->top : POOLS_LISTED);
	struct columns columns = { 0 };

	for (size_t i = 0; i < listed; i++) {
		widen(&columns, report, pools[i].lines.at);
		columns.title = MAX(columns.title,
				    MIN(text_width(pool_title(report->profile, pools[i].pool)),
					TITLE_ROOM_MAX));
	}
	for (size_t i = 0; i < listed; i++) {
		if (with_times)
			put_times(report, total, pools[i].running, pools[i].waiting);
		else
			put_rough_share(&report->screen, pools[i].running + pools[i].waiting,
					report_whole(report, total));
		put_cell(&report->screen, PLAIN,
			 i && pools[i].pool == pools[i - 1].pool
				 ? ""
				 : pool_title(report->profile, pools[i].pool),
			 columns.title);
		write_place(report, pools[i].lines.at, columns);
	}
	if (listed == count)
		return;
	put_format(&report->screen, DIM, "  and %zu more; see --top", count - listed);
	end_line(&report->screen);
}

/* One thread that sleeps while it holds a lock must not vanish among forty idle namesakes. */
static void write_waiting(struct report *report, const struct total *total,
			  const struct pool_lines *pools, size_t count)
{
	struct pool_list rows = { 0 };

	for (const struct pool_lines *pool = pools; pool < pools + count; pool++) {
		uint64_t least = pool->waiting / MAX(pool->pool->threads, 1) / THREAD_PARTS_SHOWN;

		for (size_t i = 0; i < MIN(pool->lines.len, WAITS_SHOWN); i++) {
			struct pool_line *line = &pool->lines.at[i];

			if (!i || line->waiting >= least)
				vec_add(&rows, (struct pool_lines){ pool->pool,
								    line->running,
								    line->waiting,
								    { line, 1 } });
		}
	}
	write_list(report, total, rows.at, rows.len, true);
	vec_release(&rows);
}

void write_wall(struct report *report, const struct total *total)
{
	struct pool_list list = pool_list_gather(report->profile, total->event);
	size_t working = 0, opened;

	while (working < list.len && list.at[working].pool->role != POOL_WAITING)
		working++;
	for (opened = 0; opened < MIN(working, POOLS_OPENED); opened++)
		write_pool(report, total, &list.at[opened]);
	if (working > opened) {
		write_time_titles(report, "Other threads", "summed, each with its longest line");
		write_list(report, total, list.at + opened, working - opened, true);
	}
	if (list.len > working) {
		write_time_titles(report, "Threads that only wait", "summed");
		write_waiting(report, total, list.at + working, list.len - working);
	}
	pool_list_release(&list);
}

static int by_work(const void *left, const void *right)
{
	const struct pool_lines *a = left, *b = right;

	return a->running != b->running ? ORDER(b->running, a->running)
					: ORDER(a->pool->key.index, b->pool->key.index);
}

static bool has_processes(const struct pool_list *list)
{
	vec_each(pool, list)
		if (pool->pool->members == MEMBERS_PROCESSES)
			return true;
	return false;
}

void write_threads(struct report *report, const struct total *total)
{
	struct pool_list list = pool_list_gather(report->profile, total->event);

	vec_sort(&list, by_work);
	if ((list.len && report->top == ALL_ROWS) ||
	    (list.len > 1 &&
	     percent(total->selected.period - MIN(list.at[0].running, total->selected.period),
		     total->selected.period) >= POOL_MATTERS_MIN) ||
	    (list.len && list.at[0].pool->threads > MAX(report->profile->runs.len, 1))) {
		put_heading(report,
			    has_processes(&list)
				    ? "Programs and threads, each with its hottest line"
				    : "Threads, each with its hottest line",
			    NULL);
		write_list(report, total, list.at, list.len, false);
	}
	pool_list_release(&list);
}

void write_each_thread(struct report *report, const struct total *total)
{
	struct screen *screen = &report->screen;
	size_t shown = 0;

	vec_each_ptr(row, &report->profile->bythread) {
		if (row->cost.event != total->event)
			continue;
		if (!shown++)
			put_heading(report, "Each thread", "--tid selects one");
		screen->topic = (struct topic){ TOPIC_WORDS, .period = row->cost.self.period };
		put_rough_share(screen, row->cost.self.period, report_whole(report, total));
		put_format(screen, DIM, "%*s", TIME_WIDTH,
			   row->tid == NONE ? "-" : intern_printf("%" PRIu64, row->tid));
		put_format(screen, PLAIN, "  %s", text_or(row->name, ""));
		end_line(screen);
	}
}
