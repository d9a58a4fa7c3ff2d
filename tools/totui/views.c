#include "views.h"

#include "common/cost/naming.h"
#include "common/report/notes.h"
#include "common/text/callers.h"
#include "common/text/calls.h"
#include "common/text/loop_marks.h"
#include "tabs.h"

enum { INDENT_MAX = 8 };

size_t view_indent(size_t depth)
{
	return MIN(depth, INDENT_MAX);
}

uint64_t view_whole(const struct browser *browser, const struct level *level)
{
	return browser->place.of_whole ? browser->profile.totals.at[0]->selected.period
				       : level->amount.period;
}

void view_choose_event(struct browser *browser)
{
	struct profile *profile = &browser->profile;
	struct row_list *totals = &profile->rows[browser->is_diff ? ROW_DIFFALL : ROW_TOTAL];

	totals->len = 0;
	vec_add(totals, browser->totals.at[browser->place.event]);
	report_gather_loops(&browser->report);
	for (size_t tab = 0; tab < TABS; tab++)
		browser->tabs[tab].width = 0;
	browser->tabs_event = browser->place.event;
}

static void add_rows(struct browser *browser, const struct sheet *sheet, size_t first, size_t end,
		     size_t depth)
{
	for (size_t i = first; i < end; i++)
		vec_add(&browser->rows, (struct view_row){ sheet, &sheet->lines.at[i], depth });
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
		sheet_begin(sheet, &browser->report.screen, browser->width);
		tab_write(browser, place->tab);
	}
	add_filtered(browser, sheet);
}

static void write_source(struct browser *browser, struct level *level, size_t width)
{
	struct report *report = &browser->report;
	struct calls calls = { 0 };

	level_lend(level, &browser->profile);
	report->wholes[0] = level->source_whole = view_whole(browser, level);
	report->whole = true;
	report_count_inward(report);
	if (level->edges.len)
		calls = gather_calls(report, EDGE_INSIDE);
	report->calls = &calls;
	sheet_begin(&level->source, &report->screen, width);
	write_function(report, level_function(level));
	report->calls = NULL;
	vec_release(&calls);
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
		    level->source_whole != view_whole(browser, level))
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

static void write_instructions(struct browser *browser)
{
	const struct place *place = &browser->place;
	struct level *level = browser_level(browser, place->depth);
	const struct func *host = code_host(level, &place->opened);
	struct report *report = &browser->report;

	/* A function that is still arriving would be shown in part. */
	code_gather(&browser->code, level, host == browser->disassembler.running ? NULL : host,
		    &place->opened);
	if (!browser->code.body.code.len) {
		write_aside(report, 0, PLAIN, why_no_code(browser, host));
		return;
	}
	report->whole = false;
	report->wholes[0] = view_whole(browser, level);
	body_write(report, &browser->code.body);
	end_line(&report->screen);
	write_aside(report, 0, DIM, notes_skid(&browser->profile));
}

static void write_all_callers(struct browser *browser)
{
	struct report *report = &browser->report;
	struct level *level = browser_level(browser, 0);
	const struct func *func = level_function(level);
	const struct total *total = browser->profile.totals.at[0];

	level_lend(level, &browser->profile);
	report->wholes[0] = total->selected.period;
	if (level->edges.len && !browser->profile.has_arcs)
		write_direct_callers(report, func);
	if (!browser->other.lines.len && !browser->profile.has_arcs)
		write_aside(report, 0, PLAIN, "No sample shows what calls it.");
	if (!browser->profile.has_arcs &&
	    (func->owner == OWNER_USER || !profile_can_have_stacks(&browser->profile)))
		return;
	write_own_callers(
		report,
		&(struct callers_query){ &browser->all, shown_name(func), level->zoom.last.funcs },
		total);
}

void view_make(struct browser *browser, void (*write_keys)(struct screen *screen))
{
	enum view view = browser->place.view;

	if (browser->tabs_event != browser->place.event)
		view_choose_event(browser);
	browser->rows.len = 0;
	sheet_begin(&browser->other, &browser->report.screen, browser->width);
	if (view == VIEW_TABLE)
		make_table(browser);
	else if (view == VIEW_SOURCE)
		make_source(browser);
	else if (view == VIEW_ASSEMBLY)
		write_instructions(browser);
	else if (view == VIEW_CALLERS)
		write_all_callers(browser);
	else
		write_keys(&browser->report.screen);
	add_filtered(browser, &browser->other);
	levels_trim(&browser->levels, browser->place.route.len);
}
