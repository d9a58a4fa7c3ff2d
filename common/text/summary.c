#include "common/text/summary.h"

#include "common/io/path.h"
#include "common/report/notes.h"
#include "common/report/pool_lines.h"
#include "common/report/usage_lines.h"
#include "common/text/thread_tables.h"

enum { NAME_ROOM_MAX = 60, NAME_ROOM_MIN = 16, PLACE_ROOM_MAX = 32, CALLS_COLUMN_MIN = 12 };

/* One event's tables. */
struct tables {
	struct report *report;
	struct screen *screen;
	struct findings findings;
	uint64_t whole;
	const char *remark; /* what the shares are of, where that is not plain */
};

static void write_selection(struct report *report)
{
	const char *path = NULL;
	size_t foci = 0;

	vec_each_ptr(select, &report->profile->selects) {
		if (!text_is(select->option, "focus") && !text_is(select->option, "callee"))
			continue;
		path = intern_printf("%s %s",
				     path ? intern_printf("%s >", path) : "Focus:", select->value);
		foci++;
	}
	if (path) {
		put_wrapped(&report->screen, BOLD, path);
		end_line(&report->screen);
	}
	if (report->profile->selects.len > foci) {
		put_wrapped(&report->screen, DIM,
			    intern_printf("Selected with%s", notes_selection(report->profile)));
		end_line(&report->screen);
	}
}

void write_notes(struct report *report)
{
	struct strings notes = notes_gather(report->profile);

	if (notes.len)
		end_line(&report->screen);
	vec_each(note, &notes) {
		put(&report->screen, WARNING, "! ");
		put_wrapped(&report->screen, WARNING, *note);
		end_line(&report->screen);
	}
	vec_release(&notes);
}

void write_usage(struct report *report)
{
	struct strings lines = usage_lines(report->profile);

	vec_each(line, &lines) {
		put_wrapped(&report->screen, PLAIN, *line);
		end_line(&report->screen);
	}
	vec_release(&lines);
}

static void write_headline(struct report *report, const struct total *total)
{
	put(&report->screen, BOLD, findings_title(report->profile, total));
	put(&report->screen, PLAIN, ": ");
	put_wrapped(&report->screen, PLAIN, findings_headline(report->profile, total));
	end_line(&report->screen);
}

/* Wall time includes the CPU event's samples, and its tables show both. */
static bool is_within_wall(const struct profile *profile, const struct total *total)
{
	return wall_total(profile) && total->event == profile_clock(profile);
}

void write_overview(struct report *report)
{
	const struct profile *profile = report->profile;

	write_selection(report);
	if (wall_total(profile))
		write_headline(report, wall_total(profile));
	vec_each_ptr(total, &profile->totals)
		if (total != wall_total(profile) && !is_within_wall(profile, total))
			write_headline(report, total);
	write_usage(report);
}

static void put_titles(const struct tables *tables, const char *heading, const char *columns)
{
	put_heading(tables->report, heading, tables->remark);
	if (!columns)
		return;
	put(tables->screen, DIM, columns);
	end_line(tables->screen);
}

static void put_period(const struct tables *tables, uint64_t period)
{
	put_rough_share(tables->screen, period, tables->whole);
}

static void put_gap(struct screen *screen, size_t column)
{
	move_to(screen, MAX(column, screen->column) + 2);
}

static size_t widened(size_t width, const char *place)
{
	return MAX(width, MIN(text_width(place), PLACE_ROOM_MAX));
}

static const char *line_place(const struct report *report, const char *file, uint64_t line)
{
	return intern_printf("%s%s", report_place(report, file, line),
			     report_doubt(report, file) ? " (changed?)" : "");
}

/* Ends the row. Returns the column of the text. */
static size_t write_place_and_text(const struct tables *tables, const char *file, uint64_t number,
				   uint64_t period, size_t places)
{
	const struct text_line *line = report_line(tables->report, file, number);
	struct screen *screen = tables->screen;
	size_t start = screen->column + 2;

	screen->topic = (struct topic){ TOPIC_LINE, file, number, period };
	move_to(screen, start);
	put(screen, DIM, line_place(tables->report, file, number));
	put_gap(screen, start + places);
	put_within(screen, PLAIN, str_trim(text_bytes(line ? line->text : NULL)), SIZE_MAX);
	end_line(screen);
	return start + places + 2;
}

static void write_library_calls(const struct tables *tables, const struct own_line *line,
				size_t column)
{
	struct screen *screen = tables->screen;
	size_t room = room_left(screen);
	const char *calls = own_line_calls(line, tables->whole, room - MIN(room, CALLS_COLUMN_MIN));

	if (!*calls)
		return;
	/* On a narrow screen, moving left reads better than wrapping. */
	move_to(screen, MAX(MIN(column, room - MIN(room, text_width(calls))), CALLS_COLUMN_MIN));
	put_wrapped(screen, CALLEE, calls);
	end_line(screen);
}

static void write_own_lines(const struct tables *tables)
{
	const struct findings *findings = &tables->findings;
	size_t places = 0, column = 0;
	bool any_call = false;

	vec_each(line, &findings->own) {
		places = widened(places, line_place(tables->report, line->file, line->line));
		any_call |= line->calls[0].callee != NULL;
	}
	put_titles(tables,
		   any_call ? "Your lines, with the library code that they call" : "Your lines",
		   NULL);
	vec_each(line, &findings->own) {
		put_period(tables, line->period);
		column = write_place_and_text(tables, line->file, line->line, line->period, places);
		write_library_calls(tables, line, column);
	}
	if (!findings->unowned.period)
		return;
	tables->screen->topic.kind = TOPIC_WORDS;
	put_period(tables, findings->unowned.period);
	put(tables->screen, DIM, "  under none of your lines");
	end_line(tables->screen);
	write_library_calls(tables, &findings->unowned, column);
}

static const char *function_place(const struct report *report, const struct cost *cost)
{
	const struct byfunc *row = (const struct byfunc *)cost;

	return row->file ? report_place(report, row->file, row->line)
			 : text_or(shown_jit_place(row->function), path_base(row->dso_path));
}

static const char *function_name(const struct cost *cost, size_t room)
{
	const struct byfunc *row = (const struct byfunc *)cost;

	return shorten_name(shown_row_name(row->func, row->function), room);
}

static void write_functions(const struct tables *tables)
{
	const struct cost_rows *rows = &tables->findings.functions;
	struct screen *screen = tables->screen;
	size_t start = 3 * SHARE_WIDTH + 2, places = 0, names = 0, room = NAME_ROOM_MAX;

	vec_each_ptr(cost, rows)
		places = widened(places, function_place(tables->report, cost));
	if (screen->width)
		room = MAX(MIN(screen->width - MIN(screen->width, start + places + 2), room),
			   NAME_ROOM_MIN);
	vec_each_ptr(cost, rows)
		names = MAX(names, MIN(text_width(function_name(cost, room)), room));
	put_titles(tables, "Hottest functions", "    self inlined   total");
	vec_each_ptr(cost, rows) {
		const struct byfunc *row = (const struct byfunc *)cost;

		screen->topic = (struct topic){ TOPIC_FUNCTION, row->file, row->line,
						cost->self.period, .func = row->func };
		put_period(tables, cost->self.period);
		put_period(tables, cost->inlined.period);
		put_period(tables, cost->total.period);
		move_to(screen, start);
		put_within(screen, PLAIN, str_of(function_name(cost, room)),
			   screen->width ? room : SIZE_MAX);
		put_gap(screen, start + names);
		put(screen, DIM, function_place(tables->report, cost));
		end_line(screen);
	}
}

static void write_lines(const struct tables *tables)
{
	size_t places = 0;

	vec_each_ptr(cost, &tables->findings.lines) {
		const struct byline *row = (const struct byline *)cost;

		places = widened(places, line_place(tables->report, row->file, row->line));
	}
	put_titles(tables, "Hottest lines", "    self   total");
	vec_each_ptr(cost, &tables->findings.lines) {
		const struct byline *row = (const struct byline *)cost;

		put_period(tables, cost->self.period);
		put_period(tables, cost->total.period);
		write_place_and_text(tables, row->file, row->line, cost->self.period, places);
	}
}

static void write_libraries(const struct tables *tables)
{
	put_titles(tables, "By library", "    self   total");
	vec_each_ptr(cost, &tables->findings.libraries) {
		put_period(tables, cost->self.period);
		put_period(tables, cost->total.period);
		put_gap(tables->screen, 0);
		put(tables->screen, PLAIN, path_base(((const struct bydso *)cost)->path));
		end_line(tables->screen);
	}
}

static struct tables tables_of(struct report *report, const struct total *total)
{
	const struct profile *profile = report->profile;
	bool is_plain = profile->totals.len == 1 && !total_is_partial(total) && !profile->foci.len;

	return (struct tables){ report, &report->screen,
				findings_gather(profile, total, report->top),
				report_whole(report, total),
				is_plain ? NULL : report_whole_name(report, total->event->name) };
}

void write_line_table(struct report *report, const struct total *total)
{
	struct tables tables = tables_of(report, total);

	(tables.findings.own.len ? write_own_lines : write_lines)(&tables);
	findings_release(&tables.findings);
}

void write_function_table(struct report *report, const struct total *total)
{
	struct tables tables = tables_of(report, total);

	write_functions(&tables);
	findings_release(&tables.findings);
}

static void write_event(struct report *report, const struct total *total, bool with_notes)
{
	const struct profile *profile = report->profile;
	struct tables tables = tables_of(report, total);
	const struct findings *findings = &tables.findings;
	bool has_own_table = findings->own.len && !is_within_wall(profile, total);

	if (has_own_table)
		write_own_lines(&tables);
	else if (findings->functions.len)
		write_functions(&tables);
	if (with_notes)
		write_notes(report);
	if (!is_within_wall(profile, total))
		write_threads(report, total);
	if (has_own_table && findings->functions.len)
		write_functions(&tables);
	if (findings->lines.len)
		write_lines(&tables);
	if (findings->libraries.len)
		write_libraries(&tables);
	if (!is_within_wall(profile, total))
		write_gaps(report, total);
	findings_release(&tables.findings);
}

void write_rankings(struct report *report, bool with_notes)
{
	const struct total *wall = wall_total(report->profile);

	if (wall) {
		write_wall(report, wall);
		if (with_notes)
			write_notes(report);
		write_gaps(report, wall);
	}
	vec_each_ptr(total, &report->profile->totals)
		if (total != wall)
			write_event(report, total,
				    with_notes && !wall && total == report->profile->totals.at[0]);
}
