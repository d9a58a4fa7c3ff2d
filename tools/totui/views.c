#include "views.h"

#include "common/cost/shown.h"
#include "common/report/loop_reasons.h"
#include "common/report/notes.h"
#include "common/text/layout.h"
#include "common/view/views.h"
#include "tabs.h"

enum { INDENT_MAX = 8 };

size_t view_indent(size_t depth)
{
	return MIN(depth, INDENT_MAX);
}

/* What the shares beside a level's lines and instructions are of. */
static struct scale level_scale(const struct browser *browser, const struct level *level)
{
	struct scale scale = browser->place.of_whole
				     ? report_scale(&browser->report, browser_total(browser))
				     : (struct scale){ level->event, level->amount.period };

	scale.is_fine = true;
	return scale;
}

static struct listing level_listing(const struct browser *browser, const struct level *level)
{
	struct listing listing = listing_open(&browser->report, browser->place.event, 1);

	listing.rows[0] = &level->rows;
	listing_show_loops(&listing, browser->loops, false);
	return listing;
}

static void choose_event(struct browser *browser)
{
	region_release(&browser->event_memory);
	region_enter(&browser->event_memory);
	if (browser->profile.loops.len && !browser->is_diff)
		browser->loops =
			loops_explained(&browser->profile, browser_total(browser), ALL_ROWS);
	region_enter(NULL);
	for (size_t tab = 0; tab < TABS; tab++)
		browser->tabs[tab].width = 0;
	browser->shown_event = browser->place.event;
}

static void add_rows(struct browser *browser, const struct sheet *sheet, size_t first, size_t end,
		     size_t depth)
{
	for (size_t i = first; i < end; i++)
		vec_add(&browser->rows, (struct shown_row){ sheet, &sheet->lines.at[i], depth });
}

/* An entry is a line with a topic and those that follow it; a blank line begins one too. */
static size_t entry_end(const struct sheet *sheet, size_t first)
{
	size_t end = first + 1;

	while (end < sheet->lines.len && !sheet->lines.at[end].topic.kind &&
	       sheet->lines.at[end].len)
		end++;
	return end;
}

static void add_filtered(struct browser *browser, const struct sheet *sheet)
{
	const char *filter = browser->place.filter;

	for (size_t first = 0, end; first < sheet->lines.len; first = end) {
		bool is_kept = !*filter || !sheet->lines.at[first].topic.kind;

		end = entry_end(sheet, first);
		for (size_t i = first; i < end && !is_kept; i++)
			is_kept = sheet_line_has(sheet, &sheet->lines.at[i], filter);
		if (is_kept)
			add_rows(browser, sheet, first, end, browser->place.depth);
	}
}

static void make_table(struct browser *browser)
{
	const struct place *place = &browser->place;
	struct sheet *sheet = &browser->tabs[place->tab];

	if (browser->tabs_show_small != place->shows_small)
		browser->tabs[TAB_TREE].width = 0;
	browser->tabs_show_small = place->shows_small;
	if (sheet->width != browser->width) {
		sheet_begin(sheet, &browser->screen, browser->width);
		tab_write(browser, place->tab);
		sheet_end();
	}
	add_filtered(browser, sheet);
}

static void write_source(struct browser *browser, struct level *level, size_t width)
{
	struct document document = { 0 };
	struct listing listing;

	sheet_begin(&level->source, &browser->screen, width);
	listing = level_listing(browser, level);
	listing.scales[0] = level_scale(browser, level);
	listing.whole = true;
	listing_count_inward(&listing);
	listing_show_calls(&listing, EDGE_INSIDE);
	view_function(&document, &listing, level_function(level));
	layout_view(&browser->screen, document.views.at[0]);
	level->source_whole = listing.scales[0].whole;
	sheet_end();
}

/* Where the step is open: after its call or, if that is too small to be listed, after its line. */
static size_t opening_end(const struct sheet *sheet, const struct step *step)
{
	size_t end = sheet->lines.len;

	vec_each(line, &sheet->lines) {
		const struct topic *topic = &line->topic;

		if (!topic->kind || topic->line != step->line ||
		    (step->line != NONE && topic->file != step->file))
			continue;
		end = (size_t)(line - sheet->lines.at) + 1;
		if (topic->func == step->func)
			break;
	}
	return end;
}

/* Each open call lies within the one before: the rows above it go first, and those below it last.
 */
static void make_source(struct browser *browser)
{
	const struct route *route = &browser->place.route;
	const struct sheet *sheets[ROUTE_STEPS_MAX];
	size_t splits[ROUTE_STEPS_MAX];

	for (size_t depth = 0; depth < route->len; depth++) {
		struct level *level = browser_level(browser, depth);
		size_t width = browser->width - view_indent(depth);

		if (level->source.width != width ||
		    level->source_whole != level_scale(browser, level).whole)
			write_source(browser, level, width);
		sheets[depth] = &level->source;
		splits[depth] = depth + 1 < route->len
					? opening_end(sheets[depth], &route->at[depth + 1])
					: 0;
		add_rows(browser, sheets[depth], 0, splits[depth], depth);
	}
	for (size_t depth = route->len; depth--;)
		add_rows(browser, sheets[depth], splits[depth], sheets[depth]->lines.len, depth);
}

static const char *why_no_code(struct browser *browser, const struct func *host)
{
	const char *outcome;

	if (!host)
		outcome = "no sample of this event passes through here";
	else if (host->dso->addresses == ADDRESS_SCRIPT)
		outcome = "a JavaScript profile holds no machine code";
	else if (!(outcome = disassembler_ask(&browser->disassembler, host)))
		return intern_printf("Disassembling %s...", shown_name(host));
	return intern_printf("There are no instructions: %s.", outcome);
}

/* Returns NULL, or why there are none. They outlast the sheet, for the keys that follow them. */
static const char *gather_instructions(struct browser *browser)
{
	const struct place *place = &browser->place;
	struct level *level = browser_level(browser, place->depth);
	const struct func *host = code_host(level, &place->opened);

	/* A function that is still arriving would be shown in part. */
	code_gather(&browser->code, level, host == browser->disassembler.running ? NULL : host,
		    &place->opened);
	return browser->code.body.code.len ? NULL : why_no_code(browser, host);
}

static void write_instructions(struct browser *browser)
{
	const struct level *level = browser_level(browser, browser->place.depth);
	struct listing listing = level_listing(browser, level);

	listing.scales[0] = level_scale(browser, level);
	body_write(&browser->screen, &listing, &browser->code.body, false);
	end_line(&browser->screen);
	put_paragraph(&browser->screen, DIM, notes_skid(&browser->profile));
}

static void write_callers(struct browser *browser)
{
	const struct profile *profile = &browser->profile;
	const struct level *level = browser_level(browser, 0);
	const struct func *func = level_function(level);
	const struct listing listing = level_listing(browser, level);
	struct zoom *all = allocate(1, sizeof(*all)); /* rows may point at its [other] */
	struct document document = { 0 };

	zoom_open(all, profile);
	if (!profile->has_arcs)
		view_direct_callers(&document, &listing, func);
	if (!profile->has_arcs && view_is_empty(document.views.at[0]))
		view_say(view_open(&document, "callers"), SAY_PLAIN,
			 "No sample shows what calls it.");
	if (profile->has_arcs || (func->owner != OWNER_USER && profile_can_have_stacks(profile)))
		view_callers(&document, &browser->report, browser_total(browser), all,
			     shown_name(func), level->zoom.last.funcs);
	layout_document(&browser->screen, &document);
}

static void make_other(struct browser *browser, void (*write_keys)(struct screen *screen))
{
	enum mode mode = browser->place.mode;
	const char *excuse = mode == MODE_ASSEMBLY ? gather_instructions(browser) : NULL;

	sheet_begin(&browser->other, &browser->screen, browser->width);
	if (excuse)
		put_paragraph(&browser->screen, PLAIN, excuse);
	else if (mode == MODE_ASSEMBLY)
		write_instructions(browser);
	else if (mode == MODE_CALLERS)
		write_callers(browser);
	else
		write_keys(&browser->screen);
	sheet_end();
	add_filtered(browser, &browser->other);
}

void view_make(struct browser *browser, void (*write_keys)(struct screen *screen))
{
	if (browser->shown_event != browser->place.event)
		choose_event(browser);
	browser->rows.len = 0;
	if (browser->place.mode == MODE_TABLE)
		make_table(browser);
	else if (browser->place.mode == MODE_SOURCE)
		make_source(browser);
	else
		make_other(browser, write_keys);
	levels_trim(&browser->levels, browser->place.route.len);
}
