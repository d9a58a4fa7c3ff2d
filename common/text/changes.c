/* The report on a diff, for a terminal. Declared in report.h. */
#include "common/report/changes.h"

#include <inttypes.h>

#include "common/report/changed_source.h"
#include "common/report/phrases.h"
#include "common/report/verdict.h"
#include "common/text/summary.h"

/* A screen narrower than ROOMY_WIDTH keeps its room for the source. */
enum { WORD_WIDTH = 6, ROOMY_WIDTH = 120, PLACE_WIDTH_MAX = 32 };

/* The figures left of a row, in order. */
enum figure { SHARE, MARGIN, AMOUNT, BEFORE, AFTER, WITH_CALLS, FIGURES };

struct figures {
	const char *at[FIGURES];
};

static const struct figures titles = { { "change", "", "", "before", "after", "total" } };

/* Widths in columns; 0 for a figure that is left out. */
struct layout {
	struct report *report;
	size_t figures[FIGURES], place;
};

static struct figures figures_of(const struct screen *screen, const struct change_words *change,
				 const char *with_calls)
{
	const char *margin = *change->margin ? intern_printf("%s%s", screen->unicode ? "±" : "+-",
							     change->margin)
					     : "";

	return (struct figures){ { change->share, margin, change->amount, change->before,
				   change->after, with_calls } };
}

static void widen(struct layout *layout, struct figures figures)
{
	for (size_t i = 0; i < FIGURES; i++)
		if (*figures.at[i])
			layout->figures[i] = MAX(layout->figures[i], MAX(text_width(figures.at[i]),
									 strlen(titles.at[i])));
}

static const char *place_of(const struct report *report, const struct changed_row *row)
{
	return intern_printf("%s%s%s",
			     row->file ? report_place(report, row->file, row->line) : row->binary,
			     *row->remark ? " " : "", row->remark);
}

static struct layout lay_out(struct report *report, const struct change_table *table)
{
	const struct screen *screen = &report->screen;
	struct layout layout = { report };

	vec_each(row, &table->rows) {
		widen(&layout, figures_of(screen, &row->change, row->with_calls));
		vec_each(call, &row->calls)
			widen(&layout, figures_of(screen, &call->change, ""));
		if (!row->label && text_width(place_of(report, row)) <= PLACE_WIDTH_MAX)
			layout.place = MAX(layout.place, text_width(place_of(report, row)));
	}
	if (screen->width && screen->width < ROOMY_WIDTH)
		layout.figures[BEFORE] = layout.figures[AFTER] = 0;
	return layout;
}

static void put_figures(const struct layout *layout, const char *style, const char *word,
			struct figures figures)
{
	struct screen *screen = &layout->report->screen;
	size_t end = WORD_WIDTH;

	put_within(screen, style, str_of(word), WORD_WIDTH);
	for (size_t i = 0; i < FIGURES; i++) {
		if (!layout->figures[i])
			continue;
		end += layout->figures[i] + (i == MARGIN ? 1 : 2);
		move_to(screen, end - text_width(figures.at[i]));
		put(screen, i == SHARE || i == AMOUNT ? style : DIM, figures.at[i]);
	}
	move_to(screen, end + 2);
}

static const char *verdict_style(enum verdict verdict, bool bold)
{
	if (verdict == VERDICT_NOISE)
		return DIM;
	return verdict == VERDICT_GREW ? (bold ? "1;31" : "31") : (bold ? "1;32" : "32");
}

static void write_calls(const struct layout *layout, const struct changed_row *row)
{
	struct screen *screen = &layout->report->screen;

	vec_each(call, &row->calls) {
		struct figures figures = figures_of(screen, &call->change, "");

		/* Only the rows above add up. */
		figures.at[SHARE] = figures.at[MARGIN] = "";
		put_figures(layout, verdict_style(call->change.verdict, false), "", figures);
		move_to(screen, screen->column + 2);
		put(screen, CALLEE, call->name);
		if (*call->remark)
			put_format(screen, DIM, " (%s)", call->remark);
		end_line(screen);
	}
}

static void write_aside(struct screen *screen, size_t column, const char *before, struct str text)
{
	move_to(screen, column);
	put(screen, DIM, before);
	put_within(screen, DIM, text, SIZE_MAX);
	end_line(screen);
}

static void write_row(const struct layout *layout, const struct changed_row *row, bool is_line)
{
	struct report *report = layout->report;
	struct screen *screen = &report->screen;
	size_t start;

	screen->topic = (struct topic){ row->label ? TOPIC_WORDS : TOPIC_LINE, row->file,
					row->is_old_line ? NONE : row->line };
	put_figures(layout, verdict_style(row->change.verdict, true), row->change.word,
		    figures_of(screen, &row->change, row->with_calls));
	start = screen->column;
	if (row->label) {
		put(screen, DIM, row->label);
	} else if (is_line) {
		put(screen, DIM, place_of(report, row));
		move_to(screen, MAX(screen->column, start + layout->place) + 2);
		put_within(screen, PLAIN,
			   row->text ? str_trim(text_bytes(row->text))
				     : str_of(intern_printf("in %s", row->function)),
			   SIZE_MAX);
	} else {
		const char *where = row->file ? report_file(report, row->file) : row->binary;

		put(screen, PLAIN, shorten_name(row->function, room_left(screen)));
		if (text_width(where) + 2 <= room_left(screen))
			put_format(screen, DIM, "  %s", where);
	}
	end_line(screen);
	if (row->old_text)
		write_aside(screen, start + MAX(layout->place, 3) - 3, "was  ",
			    str_trim(text_bytes(row->old_text)));
	if (*row->change.adjusted)
		write_aside(screen, WORD_WIDTH + 2, "", str_of(row->change.adjusted));
	write_calls(layout, row);
}

static void write_table(struct report *report, const struct diffall *all,
			const struct change_table *table, bool of_lines)
{
	struct layout layout = lay_out(report, table);

	if (!table->rows.len)
		return;
	put_heading(report, table->title, changes_whole_name(report->profile, all));
	put_figures(&layout, DIM, "", titles);
	end_line(&report->screen);
	vec_each(row, &table->rows)
		write_row(&layout, row, of_lines);
}

static void put_line_number(struct screen *screen, uint64_t line, int width)
{
	put_format(screen, DIM, " %*s", width, line == NONE ? "" : intern_printf("%" PRIu64, line));
}

static void write_source(struct report *report, const struct changed_source *source)
{
	struct screen *screen = &report->screen;
	int costs = (int)strlen("before"), numbers = (int)strlen("old");

	vec_each(row, &source->rows) {
		uint64_t line = MAX(row->old_line == NONE ? 0 : row->old_line,
				    row->new_line == NONE ? 0 : row->new_line);

		costs = MAX(costs, (int)MAX(strlen(row->change.before), strlen(row->change.after)));
		numbers = MAX(numbers, (int)strlen(intern_printf("%" PRIu64, line)));
	}
	put_heading(report,
		    intern_printf("%s in %s", source->function, report_file(report, source->file)),
		    "lines with their calls; ~ is noise");
	put_format(screen, DIM, "%*s %*s %8s  %*s %*s", costs, "before", costs, "after", "change",
		   numbers, "old", numbers, "new");
	end_line(screen);
	vec_each(row, &source->rows) {
		const struct change_words *change = &row->change;
		const char *style = *row->mark == '+' ? "32" : *row->mark == '-' ? "31" : PLAIN;

		screen->topic = (struct topic){ TOPIC_LINE, source->file, row->new_line };
		put_format(screen, PLAIN, "%*s %*s ", costs, change->before, costs, change->after);
		put_format(screen, verdict_style(change->verdict, true), "%8s%s", change->share,
			   *change->share && change->verdict == VERDICT_NOISE ? "~" : " ");
		put_line_number(screen, row->old_line, numbers);
		put_line_number(screen, row->new_line, numbers);
		put_format(screen, style, " %s ", row->mark);
		if (row->label)
			put_format(screen, DIM, "... %s", row->label);
		else
			put_within(screen, style, text_bytes(row->text), SIZE_MAX);
		end_line(screen);
	}
}

static void write_event(struct report *report, const struct diffall *all, bool with_notes)
{
	struct changed_sources sources =
		changed_sources_gather(report->profile, all, report->whole);
	struct changes changes = changes_gather(report->profile, all, report->top);

	vec_each(source, &sources)
		write_source(report, source);
	write_table(report, all, &changes.lines, true);
	if (with_notes)
		write_notes(report);
	write_table(report, all, &changes.functions, false);
	changes_release(&changes);
	changed_sources_release(&sources);
}

static void write_prose(struct screen *screen, const char *style, const char *text)
{
	if (!text)
		return;
	put_wrapped(screen, style, text);
	end_line(screen);
}

void write_changes(struct report *report)
{
	const struct profile *profile = report->profile;
	const struct diffall *first = profile->diffall.at[0];
	/* A note has the particulars of these doubts. */
	bool notes_lead = first->doubt == DOUBT_LOST || first->doubt == DOUBT_SYMBOLS;

	vec_each_ptr(all, &profile->diffall) {
		write_prose(&report->screen, BOLD, verdict_sentence(profile, all));
		write_prose(&report->screen, PLAIN, verdict_caveat(profile, all));
	}
	write_usage(report);
	if (notes_lead)
		write_notes(report);
	vec_each_ptr(all, &profile->diffall)
		write_event(report, all, !notes_lead && all == first);
	end_line(&report->screen);
	write_prose(&report->screen, DIM, basis_phrase(first->by));
}
