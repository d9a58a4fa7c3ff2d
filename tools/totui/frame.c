#include "frame.h"

#include <inttypes.h>

#include "common/cost/shown.h"
#include "common/report/headline.h"
#include "common/report/heap_words.h"
#include "common/report/notes.h"
#include "tabs.h"
#include "terminal.h"
#include "views.h"

#define REVERSE "7"

/* A narrower terminal cuts the rows. The gutter shows the cursor where reverse video does not. */
enum { NARROWEST = 30, GUTTER = 1, CRUMB_ROOM = 32 };

void frame_measure(struct browser *browser)
{
	size_t width = MAX(terminal_columns(), NARROWEST) - GUTTER,
	       height = MAX(terminal_rows(), FRAME_ROWS_ABOVE + 2) - FRAME_ROWS_ABOVE - 1;

	browser->is_stale |= width != browser->width || height != browser->height;
	browser->width = width;
	browser->height = height;
}

static void write_headline(struct browser *browser)
{
	const struct profile *profile = &browser->profile;
	struct screen *screen = &browser->screen;
	struct strings usage = usage_lines(profile);

	if (browser->is_diff) {
		put_format(screen, BOLD, "What changed in %s",
			   browser_event(browser, browser->place.event)->name);
	} else {
		put(screen, BOLD, headline_title(profile, browser_total(browser)));
		if (browser_event_count(browser) > 1)
			put_format(screen, BOLD, " [%s]", browser_total(browser)->event->name);
		put_format(screen, PLAIN, ": %s", headline_text(profile, browser_total(browser)));
		vec_each(line, &usage)
			put_format(screen, PLAIN, "; %s", *line);
	}
	end_line(screen);
}

static void write_tabs(struct browser *browser)
{
	struct screen *screen = &browser->screen;
	struct strings notes = notes_gather(&browser->profile, WARNED_MIN);

	for (enum tab tab = 0; tab < TABS; tab++) {
		bool is_open = tab == browser->place.tab && browser->place.mode == MODE_TABLE;

		if (tab_exists(browser, tab))
			put_format(screen, is_open ? REVERSE : PLAIN, is_open ? "[%s]" : " %s ",
				   tab_name(tab));
	}
	/* A function's listing is summed from the samples, and only the tables from arcs. */
	if (browser->profile.has_arcs && browser->place.mode != MODE_TABLE)
		put(screen, WARNING, " ! listings leave out calls");
	else if (notes.len && !browser->is_diff)
		put_format(screen, WARNING, " ! %s under Gaps", units_count(notes.len, "warning"));
	end_line(screen);
}

/* As many of the last steps as fit. */
static void write_route(struct browser *browser)
{
	const struct place *place = &browser->place;
	struct screen *screen = &browser->screen;
	struct buf text = { 0 };

	for (size_t first = 0;
	     first <= place->depth && (!first || text_width(buf_cstr(&text)) > screen->width);
	     first++) {
		text.len = 0;
		buf_text(&text, first ? ".. > " : "");
		for (size_t i = first; i <= place->depth; i++) {
			const struct step *step = &place->route.at[i];

			if (i > first && step->line != NONE)
				buf_printf(&text, ":%" PRIu64, step->line);
			buf_printf(&text, "%s%s", i > first ? " > " : "",
				   shorten_name(shown_name(step->func), CRUMB_ROOM));
		}
	}
	put(screen, BOLD, buf_cstr(&text));
	end_line(screen);
}

static void write_shares(struct browser *browser)
{
	const struct level *level = browser_level(browser, browser->place.depth);
	const struct total *total = browser_total(browser);
	const char *noun = heap_noun(&browser->profile, total->event);
	struct screen *screen = &browser->screen;

	put_format(
		screen, PLAIN, "%s %s%s",
		share_cell(report_scale(&browser->report, total), level->amount.period).text,
		text_or(noun, intern_printf("of %s", event_title(&browser->profile, total->event))),
		total_is_partial(total) ? " as selected" : "");
	/* A heap's counts only stand for its variance. */
	if (!noun)
		put_format(screen, PLAIN, ", %s", units_count(level->amount.count, "sample"));
	put_format(screen, DIM, "; self and total are %% of %s",
		   browser->place.of_whole ? "the whole" : "that");
	end_line(screen);
}

static void write_advice(struct browser *browser)
{
	static const char *const hints[] = {
		[MODE_TABLE] = "Enter open  Tab next table  / filter  c callers",
		[MODE_SOURCE] = "Enter open call  a assembly  n next hot  E edit  Left back",
		[MODE_ASSEMBLY] = "Enter follow  s source  i inlined line  n next hot  Left back",
		[MODE_CALLERS] = "Enter open  c its callers  Left back",
		[MODE_KEYS] = "Left back",
	};
	const struct place *place = &browser->place;
	struct screen *screen = &browser->screen;

	if (browser->message) {
		put(screen, WARNING, browser->message);
	} else if (browser->is_typing || *place->filter) {
		put_format(screen, BOLD, "/%s%s", place->filter, browser->is_typing ? "_" : "");
		put_format(screen, DIM, "  %s%s",
			   place->cursor < browser->rows.len ? "" : "Nothing matches.  ",
			   browser->is_typing ? "Enter keep  Esc drop"
					      : "Esc drops the filter  q quit");
	} else {
		put_format(screen, DIM, "%s  ? keys  q quit",
			   browser->is_diff && place->mode == MODE_TABLE ? "/ filter  E edit"
									 : hints[place->mode]);
	}
	end_line(screen);
}

static void draw_row(const struct browser *browser, size_t row)
{
	const struct shown_row *shown = &browser->rows.at[row];
	size_t at = FRAME_ROWS_ABOVE + row - browser->place.top,
	       indent = browser->place.mode == MODE_SOURCE ? view_indent(shown->depth) : 0;
	bool is_marked = row == browser->place.cursor;

	terminal_put(at, 0, str_of(is_marked ? ">" : ""), is_marked);
	for (size_t i = 0; i < indent; i++)
		terminal_put(at, GUTTER + i, str_of(browser->screen.unicode ? "\u2502" : "|"),
			     is_marked);
	terminal_put(at, GUTTER + indent, sheet_text(shown->sheet, shown->line), is_marked);
}

void frame_draw(struct browser *browser)
{
	bool is_listing =
		browser->place.mode == MODE_SOURCE || browser->place.mode == MODE_ASSEMBLY;
	struct sheet frame = { 0 };

	sheet_begin(&frame, &browser->screen, browser->width + GUTTER);
	(is_listing ? write_route : write_headline)(browser);
	(is_listing ? write_shares : write_tabs)(browser);
	write_advice(browser);
	sheet_end();
	terminal_erase();
	for (size_t i = 0; i < frame.lines.len; i++)
		terminal_put(i < FRAME_ROWS_ABOVE ? i : i + browser->height, 0,
			     sheet_text(&frame, &frame.lines.at[i]), false);
	for (size_t row = browser->place.top;
	     row < MIN(browser->rows.len, browser->place.top + browser->height); row++)
		draw_row(browser, row);
	terminal_show();
	sheet_release(&frame);
}
