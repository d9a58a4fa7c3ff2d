/* The first screen: where did the time go? Declared in report.h. */
#include <inttypes.h>

#include "common/cost/identity.h"
#include "common/io/path.h"
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "report.h"

enum { NAME_ROOM_MAX = 60, NAME_ROOM_MIN = 16, PLACE_ROOM_MAX = 32 };

struct costs {
	const struct cost **at;
	size_t len, cap;
};

static const char *with_commas(uint64_t number)
{
	const char *text = "";

	for (; number >= 1000; number /= 1000)
		text = intern_printf(",%03u%s", (unsigned)(number % 1000), text);
	return intern_printf("%u%s", (unsigned)number, text);
}

const char *report_amount(const struct event *event, uint64_t period)
{
	if (!text_is(event->unit, "ns"))
		return with_commas(period);
	return period >= 1000000000 ? intern_printf("%.2f s", (double)period / 1e9)
				    : intern_printf("%.2f ms", (double)period / 1e6);
}

static void write_total(struct report *report, const struct total *total)
{
	struct screen *screen = &report->screen;
	struct amount selected = total->selected;
	struct buf text = { 0 };

	buf_printf(&text, "%s in %s sample%s", report_amount(total->event, selected.period),
		   with_commas(selected.count), selected.count == 1 ? "" : "s");
	if (total_is_partial(total) || report->profile->foci.len)
		buf_printf(&text, ", %.2f%% of the whole",
			   percent(selected.period, total->all.period));
	buf_printf(&text, "; %.2f%% reached a source line",
		   percent(gaps_reached(report->profile, total), selected.period));
	put(screen, BOLD, total->event->name);
	put(screen, PLAIN, ": ");
	put_wrapped(screen, PLAIN, buf_cstr(&text));
	end_line(screen);
	buf_release(&text);
}

static void write_selection(struct report *report)
{
	const char *path = NULL;

	vec_each_ptr(select, &report->profile->selects)
		if (text_is(select->option, "focus"))
			path = intern_printf("%s %s", path ? intern_printf("%s >", path) : "Focus:",
					     select->value);
	if (path) {
		put_wrapped(&report->screen, BOLD, path);
		end_line(&report->screen);
	}
	if (report->profile->selects.len) {
		put_wrapped(&report->screen, DIM,
			    intern_printf("Selected with%s", notes_selection(report->profile)));
		end_line(&report->screen);
	}
}

void write_notes(struct report *report)
{
	struct strings notes = notes_gather(report->profile);

	vec_each(note, &notes) {
		put(&report->screen, WARNING, "! ");
		put_wrapped(&report->screen, WARNING, *note);
		end_line(&report->screen);
	}
	vec_release(&notes);
}

static int by_cost(const struct cost *a, const struct cost *b)
{
	return a->self.period != b->self.period ? ORDER(b->self.period, a->self.period)
						: ORDER(b->total.period, a->total.period);
}

static int by_function_cost(const void *left, const void *right)
{
	const struct byfunc *a = *(const struct byfunc *const *)left,
			    *b = *(const struct byfunc *const *)right;
	int order = by_cost(&a->cost, &b->cost);

	order = order ? order : text_order(a->function, b->function);
	order = order ? order : text_order(a->file, b->file);
	return order ? order : text_order(a->dso_path, b->dso_path);
}

static int by_line_cost(const void *left, const void *right)
{
	const struct byline *a = *(const struct byline *const *)left,
			    *b = *(const struct byline *const *)right;
	int order = by_cost(&a->cost, &b->cost);

	order = order ? order : text_order(a->file, b->file);
	return order ? order : ORDER(a->line, b->line);
}

/* The event's rows of a kind that have self cost, the costliest first. */
static struct costs ranked(const struct report *report, enum row_kind kind,
			   const struct event *event, int (*compare)(const void *, const void *))
{
	struct costs costs = { 0 };

	vec_each(record, &report->profile->rows[kind]) {
		const struct cost *cost = *record;
		bool unplaced =
			compare == by_line_cost && ((const struct byline *)cost)->line == NONE;

		if (cost->event == event && amount_any(cost->self) && !unplaced)
			vec_add(&costs, cost);
	}
	vec_sort(&costs, compare);
	return costs;
}

static const char *share_remark(const struct report *report, const struct total *total)
{
	return report_whole_name(report, total->event->name);
}

static const char *function_place(const struct report *report, const struct byfunc *row)
{
	return row->file ? report_place(report, row->file, row->line) : path_base(row->dso_path);
}

static void write_functions(struct report *report, const struct total *total)
{
	struct costs costs =
		ranked(report, report_function_rows(report), total->event, by_function_cost);
	struct screen *screen = &report->screen;
	size_t start = 3 * SHARE_WIDTH + 2, places = 0, names = 0, room = NAME_ROOM_MAX;

	costs.len = MIN(costs.len, report->top);
	vec_each_ptr(cost, &costs)
		places = MAX(places,
			     MIN(text_width(function_place(report, (const struct byfunc *)cost)),
				 PLACE_ROOM_MAX));
	if (screen->width)
		room = MAX(MIN(screen->width - MIN(screen->width, start + places + 2), room),
			   NAME_ROOM_MIN);
	vec_each_ptr(cost, &costs)
		names = MAX(names,
			    MIN(text_width(report_function(
					shown_row_name(((const struct byfunc *)cost)->func,
						       ((const struct byfunc *)cost)->function),
					room)),
				room));
	put_heading(report, "Hottest functions", share_remark(report, total));
	put(screen, DIM, "    self inlined   total");
	end_line(screen);
	vec_each_ptr(cost, &costs) {
		const struct byfunc *row = (const struct byfunc *)cost;

		put_share(screen, cost->self.period, report_whole(report, total));
		put_share(screen, cost->inlined.period, report_whole(report, total));
		put_share(screen, cost->total.period, report_whole(report, total));
		move_to(screen, start);
		put_within(screen, PLAIN,
			   str_of(report_function(shown_row_name(row->func, row->function), room)),
			   screen->width ? room : SIZE_MAX);
		move_to(screen, MAX(start + names, screen->column) + 2);
		put(screen, DIM, function_place(report, row));
		end_line(screen);
	}
	vec_release(&costs);
}

static const char *line_place(const struct report *report, const struct byline *row)
{
	return intern_printf("%s%s", report_place(report, row->file, row->line),
			     report_doubt(report, row->file) ? " (changed?)" : "");
}

static void write_lines(struct report *report, const struct total *total, const struct costs *costs)
{
	struct screen *screen = &report->screen;
	size_t start = 2 * SHARE_WIDTH + 2, places = 0;

	vec_each_ptr(cost, costs)
		places =
			MAX(places, MIN(text_width(line_place(report, (const struct byline *)cost)),
					PLACE_ROOM_MAX));
	put(screen, DIM, "    self   total");
	end_line(screen);
	vec_each_ptr(cost, costs) {
		const struct byline *row = (const struct byline *)cost;
		const struct text_line *line = report_line(report, row->file, row->line);

		put_share(screen, cost->self.period, report_whole(report, total));
		put_share(screen, cost->total.period, report_whole(report, total));
		move_to(screen, start);
		put(screen, DIM, line_place(report, row));
		move_to(screen, MAX(start + places, screen->column) + 2);
		put_within(screen, PLAIN, str_trim(interned_bytes(line ? line->text : NULL)),
			   SIZE_MAX);
		end_line(screen);
	}
}

static bool rank_alike(const struct costs *own, const struct costs *lines)
{
	for (size_t i = 0; i < own->len; i++)
		if (i == lines->len || by_line_cost(&own->at[i], &lines->at[i]))
			return false;
	return true;
}

static void write_hot_lines(struct report *report, const struct total *total)
{
	struct costs lines = ranked(report, ROW_BYLINE, total->event, by_line_cost);
	struct costs own = ranked(report, ROW_BYOWN, total->event, by_line_cost);

	lines.len = MIN(lines.len, report->top);
	own.len = MIN(own.len, report->top);
	if (lines.len) {
		put_heading(report, "Hottest lines", share_remark(report, total));
		write_lines(report, total, &lines);
	}
	if (!rank_alike(&own, &lines)) {
		put_heading(report, "Your lines",
			    intern_printf("%s; self includes the libraries that they call",
					  share_remark(report, total)));
		write_lines(report, total, &own);
	}
	vec_release(&lines);
	vec_release(&own);
}

void write_overview(struct report *report)
{
	const struct profile *profile = report->profile;
	const char *command = profile_meta(profile, "command");

	if (command) {
		put(&report->screen, DIM, command);
		end_line(&report->screen);
	}
	write_selection(report);
	vec_each_ptr(total, &profile->totals)
		write_total(report, total);
	write_notes(report);
}

void write_rankings(struct report *report)
{
	vec_each_ptr(total, &report->profile->totals) {
		write_functions(report, total);
		write_hot_lines(report, total);
		write_gaps(report, total);
	}
}
