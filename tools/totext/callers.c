#include "callers.h"

#include "common/cost/callers.h"

enum { WAYS_SHOWN = 3, PLACE_ROOM_MAX = 32 };
#define NO_OWN_LINE "(no line of yours)"

struct table_of_callers {
	struct report *report;
	const bool *funcs;
	uint64_t whole;
	size_t text_column;
};

static const char *place_of(const struct report *report, const struct caller *row)
{
	return row->line ? report_place(report, row->line->file, row->line->line) : NO_OWN_LINE;
}

/* The marks are on compiled functions, and a way holds only their definition. */
static bool is_target(const struct table_of_callers *table, const struct func *definition)
{
	vec_each_ptr(func, &table->report->profile->funcs)
		if (func->definition == definition && table->funcs[func->key.index])
			return true;
	return false;
}

static void write_way(const struct table_of_callers *table, const struct caller *row,
		      const struct share *way)
{
	struct screen *screen = &table->report->screen;
	const char *share =
		row->ways.len > 1
			? intern_printf(" (%.2f%%)", percent(way->amount.period, table->whole))
			: "";

	move_to(screen, table->text_column);
	if (!way->func) {
		put(screen, DIM, "no caller was recorded");
	} else if (row->line && is_target(table, way->func)) {
		put(screen, DIM, "directly");
	} else {
		put(screen, DIM, row->line ? "through " : "called by ");
		put(screen, CALLEE,
		    shorten_name(shown_name(way->func),
				 room_left(screen) - MIN(room_left(screen), strlen(share))));
	}
	put(screen, PLAIN, share);
	end_line(screen);
}

static void write_ways(const struct table_of_callers *table, const struct caller *row)
{
	struct screen *screen = &table->report->screen;
	/* Where no code is the user's, the direct callers are the whole answer. */
	size_t most = row->line ? WAYS_SHOWN : report_top(table->report),
	       shown = table->report->whole || row->ways.len - 1 <= most ? row->ways.len : most;
	uint64_t rest = row->amount.period;

	for (size_t i = 0; i < shown; i++) {
		write_way(table, row, &row->ways.at[i]);
		rest -= row->ways.at[i].amount.period;
	}
	if (shown == row->ways.len)
		return;
	move_to(screen, table->text_column);
	put_format(screen, DIM, "and %zu more (%.2f%%)", row->ways.len - shown,
		   percent(rest, table->whole));
	end_line(screen);
}

static void write_row(const struct table_of_callers *table, const struct caller *row)
{
	struct report *report = table->report;
	struct screen *screen = &report->screen;

	put_share(screen, row->amount.period, table->whole);
	put_format(screen, PLAIN, "  %s", place_of(report, row));
	if (row->line) {
		const struct text_line *line =
			report_line(report, row->line->file, row->line->line);

		move_to(screen, MAX(table->text_column, screen->column + 2));
		if (line && line->text)
			put_within(screen, PLAIN, str_trim_start(interned_bytes(line->text)),
				   SIZE_MAX);
		else
			put_format(screen, DIM, "in %s", shown_name(row->line->func));
	}
	end_line(screen);
	write_ways(table, row);
}

/* What comes from no own line is shown however small it is, and the other rows beyond --top summed.
 */
static void write_rows(struct table_of_callers *table, const struct callers *callers)
{
	struct report *report = table->report;
	size_t shown = report->whole ? callers->rows.len
				     : MIN(callers->rows.len, report_top(report)),
	       widest = 0, more = 0;
	uint64_t rest = 0;

	for (size_t i = 0; i < shown; i++)
		if (callers->rows.at[i].line)
			widest = MAX(widest, text_width(place_of(report, &callers->rows.at[i])));
	table->text_column = SHARE_WIDTH + 2 + MIN(widest, PLACE_ROOM_MAX) + 2;
	for (size_t i = 0; i < callers->rows.len; i++) {
		const struct caller *row = &callers->rows.at[i];

		if (i < shown || !row->line) {
			write_row(table, row);
		} else {
			rest += row->amount.period;
			more++;
		}
	}
	if (!more)
		return;
	put_share(&report->screen, rest, table->whole);
	put_format(&report->screen, DIM, "  %zu more line%s; --top lists more", more,
		   more == 1 ? "" : "s");
	end_line(&report->screen);
}

void write_own_callers(struct report *report, struct zoom *zoom, const struct total *total,
		       const char *words, const bool *funcs)
{
	struct callers callers = callers_find(zoom, total->event, funcs);
	bool is_local = report->percent == PERCENT_LOCAL;
	struct table_of_callers table = { report, funcs,
					  is_local ? callers.total.period
						   : report_whole(report, total) };

	put_heading(report, intern_printf("Your lines that reach %s", words),
		    is_local ? intern_printf("%% of its %s", total->event->name)
			     : report_whole_name(report, total->event->name));
	write_rows(&table, &callers);
	if (callers.rows.len != 1) {
		put_share(&report->screen, callers.total.period, table.whole);
		put(&report->screen, DIM,
		    callers.rows.len ? "  in all" : "  no sample of this event passes through it");
		end_line(&report->screen);
	}
	callers_release(&callers);
}
