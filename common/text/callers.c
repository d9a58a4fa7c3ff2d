#include "common/text/callers.h"

enum { PLACE_ROOM_MAX = 32 };

static const char *place_of(const struct report *report, const struct listed_caller *row)
{
	return row->line ? report_place(report, row->line->file, row->line->line) : row->instead;
}

static void write_way(struct screen *screen, const struct way *way, uint64_t whole)
{
	const char *share =
		way->period ? intern_printf(" (%.2f%%)", percent(way->period, whole)) : "";

	put(screen, DIM, way->words);
	if (way->name)
		put(screen, CALLEE,
		    shorten_name(way->name,
				 room_left(screen) - MIN(room_left(screen), strlen(share))));
	put(screen, PLAIN, share);
	end_line(screen);
}

static void write_row(struct report *report, const struct listed_caller *row, uint64_t whole,
		      size_t text_column)
{
	struct screen *screen = &report->screen;

	screen->topic = row->line ? (struct topic){ TOPIC_LINE, row->line->file, row->line->line,
						    row->period, row->line->func }
				  : (struct topic){ TOPIC_WORDS };
	put_share(screen, row->period, whole);
	put_format(screen, PLAIN, "  %s", place_of(report, row));
	if (row->line) {
		const struct text_line *line =
			report_line(report, row->line->file, row->line->line);

		move_to(screen, MAX(text_column, screen->column + 2));
		if (line && line->text)
			put_within(screen, PLAIN, str_trim_start(text_bytes(line->text)), SIZE_MAX);
		else
			put_format(screen, DIM, "in %s", shown_name(row->line->func));
	}
	end_line(screen);
	vec_each(way, &row->ways) {
		move_to(screen, text_column);
		write_way(screen, way, whole);
	}
}

static void write_sum(struct screen *screen, const char *words, uint64_t period, uint64_t whole)
{
	if (!words)
		return;
	put_share(screen, period, whole);
	put_format(screen, DIM, "  %s", words);
	end_line(screen);
}

void write_own_callers(struct report *report, const struct callers_query *query,
		       const struct total *total)
{
	struct caller_list list = caller_list_make(report, query, total);
	size_t widest = 0;

	vec_each(row, &list.rows)
		if (row->line)
			widest = MAX(widest, text_width(place_of(report, row)));
	put_heading(report, intern_printf("%s %s", list.title, query->words), list.whole_name);
	vec_each(row, &list.rows)
		write_row(report, row, list.whole,
			  SHARE_WIDTH + 2 + MIN(widest, PLACE_ROOM_MAX) + 2);
	write_sum(&report->screen, list.more, list.more_period, list.whole);
	write_sum(&report->screen, list.sum, list.total, list.whole);
	caller_list_release(&list);
}
