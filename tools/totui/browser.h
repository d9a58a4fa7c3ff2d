/*
 * The browser's state. A key changes the place; the view is then made again from that.
 *
 *   keys.c    what each key does
 *   moves.c   going to another place, and back
 *   cursor.c  moving within a view
 *   views.c   the rows of a place (also tabs.c, levels.c and code.c)
 *   frame.c   the lines above and below them
 */
#pragma once

#include "code.h"
#include "disassembler.h"

/* A line of a sheet, as part of the view. */
struct shown_row {
	const struct sheet *sheet;
	const struct sheet_line *line;
	size_t depth; /* of the route's step */
};

struct browser {
	struct profile profile;
	bool is_diff;
	struct report report;
	struct screen screen;
	struct place place;
	VEC(struct place) history;
	VEC(struct shown_row) rows;
	size_t width, height; /* of the room for them */
	bool is_stale;        /* they are not yet those of the place */
	bool is_typing;       /* a filter */
	const char *message;  /* shown until the next key */

	struct sheet tabs[TABS], other;
	bool tabs_show_small;
	size_t shown_event;        /* that the tabs and the loops are of */
	struct source_loops loops; /* in `event_memory` */
	struct region event_memory;
	struct levels levels;
	struct code code;
	struct disassembler disassembler;
};

static inline size_t browser_event_count(const struct browser *browser)
{
	return browser->is_diff ? browser->profile.diffall.len : browser->profile.totals.len;
}

static inline const struct event *browser_event(const struct browser *browser, size_t index)
{
	return browser->is_diff ? browser->profile.diffall.at[index]->change.event
				: browser->profile.totals.at[index]->event;
}

/* That of the place's event. A diff has none. */
static inline const struct total *browser_total(const struct browser *browser)
{
	return browser->profile.totals.at[browser->place.event];
}

/* That of a step of the route. */
static inline struct level *browser_level(struct browser *browser, size_t depth)
{
	return levels_get(&browser->levels, &browser->profile,
			  browser_event(browser, browser->place.event), &browser->place.route,
			  depth + 1);
}
