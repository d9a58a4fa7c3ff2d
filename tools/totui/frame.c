#include "frame.h"

#include <inttypes.h>

#include "common/report/notes.h"
#include "common/report/usage_lines.h"
#include "cursor.h"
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
	struct screen *screen = &browser->report.screen;
	struct strings usage = usage_lines(profile);

	if (browser->is_diff) {
		put_format(screen, BOLD, "What changed in %s",
			   browser_event(browser, browser->place.event)->name);
	} else {
		put(screen, BOLD, findings_title(profile, profile->totals.at[0]));
		if (browser->totals.len > 1)
			put_format(screen, BOLD, " [%s]", profile->totals.at[0]->event->name);
		put_format(screen, PLAIN, ": %s",
			   findings_headline(profile, profile->totals.at[0]));
		vec_each(line, &usage)
			put_format(screen, PLAIN, "; %s", *line);
	}
	vec_release(&usage);
	end_line(screen);
}

static void write_tabs(struct browser *browser)
{
	struct screen *screen = &browser->report.screen;
	struct strings notes = notes_gather(&browser->profile);

	for (enum tab tab = 0; tab < TABS; tab++) {
		bool is_open = tab == browser->place.tab && browser->place.view == VIEW_TABLE;

		if (tab_exists(browser, tab))
			put_format(screen, is_open ? REVERSE : PLAIN, is_open ? "[%s]" : " %s ",
				   tab_name(tab));
	}
	/* A function's listing is summed from the samples, and only the tables from arcs. */
	if (browser->profile.has_arcs && browser->place.view != VIEW_TABLE)
		put(screen, WARNING, " ! listings leave out calls");
	else if (notes.len && !browser->is_diff)
		put_format(screen, WARNING, " ! %s under Gaps", units_count(notes.len, "warning"));
	end_line(screen);
	vec_release(&notes);
}

/* As many of the last steps as fit. */
static void write_route(struct browser *browser)
{
	const struct place *place = &browser->place;
	struct screen *screen = &browser->report.screen;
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
	buf_release(&text);
}

static void write_shares(struct browser *browser)
{
	const struct level *level = browser_level(browser, browser->place.depth);
	const struct total *total = browser->profile.totals.at[0];
	struct screen *screen = &browser->report.screen;

	put_format(screen, PLAIN, "%s%s, %s",
		   units_share(level->amount.period, total->selected.period),
		   report_whole_name(&browser->report, total->event->name) + strlen("%"),
		   units_count(level->amount.count, "sample"));
	put_format(screen, DIM, "; self and total are %% of %s",
		   browser->place.of_whole ? "the whole" : "that");
	end_line(screen);
}

static void write_advice(struct browser *browser)
{
	static const char *const hints[] = {
		[VIEW_TABLE] = "Enter open  Tab next table  / filter  c callers",
		[VIEW_SOURCE] = "Enter open call  a assembly  n next hot  E edit  Left back",
		[VIEW_ASSEMBLY] = "Enter follow  s source  i inlined line  n next hot  Left back",
		[VIEW_CALLERS] = "Enter open  c its callers  Left back",
		[VIEW_KEYS] = "Left back",
	};
	const struct place *place = &browser->place;
	struct screen *screen = &browser->report.screen;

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
			   browser->is_diff && place->view == VIEW_TABLE ? "/ filter  E edit"
									 : hints[place->view]);
	}
	end_line(screen);
}

static void draw_row(const struct browser *browser, size_t row)
{
	const struct view_row *shown = &browser->rows.at[row];
	size_t at = FRAME_ROWS_ABOVE + row - browser->place.top,
	       indent = browser->place.view == VIEW_SOURCE ? view_indent(shown->depth) : 0;
	bool is_marked = row == browser->place.cursor;

	terminal_put(at, 0, str_of(is_marked ? ">" : ""), is_marked);
	for (size_t i = 0; i < indent; i++)
		terminal_put(at, GUTTER + i,
			     str_of(browser->report.screen.unicode ? "\u2502" : "|"), is_marked);
	terminal_put(at, GUTTER + indent, sheet_text(shown->sheet, shown->line), is_marked);
}

void frame_draw(struct browser *browser)
{
	bool is_listing =
		browser->place.view == VIEW_SOURCE || browser->place.view == VIEW_ASSEMBLY;
	struct sheet frame = { 0 };

	sheet_begin(&frame, &browser->report.screen, browser->width + GUTTER);
	(is_listing ? write_route : write_headline)(browser);
	(is_listing ? write_shares : write_tabs)(browser);
	write_advice(browser);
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
