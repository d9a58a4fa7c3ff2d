#include "tabs.h"

#include "common/cost/facts.h"
#include "common/cost/memory.h"
#include "common/text/layout.h"
#include "common/view/changes.h"
#include "common/view/views.h"

static void view_lines(struct document *document, const struct report *report,
		       const struct total *total)
{
	(profile_is_heap(report->profile) ? view_heap
	 : has_own_lines(report, total)   ? view_own_lines
					  : view_hot_lines)(document, report, total);
}

static void view_whole_tree(struct document *document, const struct report *report,
			    const struct total *total)
{
	struct zoom *zoom = allocate(1, sizeof(*zoom)); /* rows may point at its [other] */

	zoom_open(zoom, report->profile);
	view_tree(document, report, total, zoom);
}

/* Whichever event is chosen. */
static void view_all_waits(struct document *document, const struct report *report,
			   const struct total *total)
{
	total = profile_wall(report->profile);
	view_stalls(document, report, total);
	view_waits(document, report, total);
}

static const struct {
	const char *name;
	view_maker *views[2];
	const char *if_empty;
} tabs[TABS] = {
	[TAB_LINES] = { "Lines", { view_lines }, "No sample reached a line." },
	[TAB_FUNCTIONS] = { "Functions", { view_functions } },
	[TAB_TREE] = { "Call tree", { view_whole_tree } },
	[TAB_THREADS] = { "Threads",
			  { view_pools, view_threads },
			  "The stream does not say which threads ran." },
	[TAB_WAITS] = { "Waits", { view_all_waits } },
	[TAB_GAPS] = { "Gaps", { view_gaps, view_unknown_causes }, "There are none." },
	[TAB_LOOPS] = { "Loops", { view_loops } },
	[TAB_CHANGES] = { "Changes" },
};

const char *tab_name(enum tab tab)
{
	return tabs[tab].name;
}

bool tab_exists(const struct browser *browser, enum tab tab)
{
	if (browser->is_diff || tab == TAB_CHANGES)
		return browser->is_diff && tab == TAB_CHANGES;
	if (tab == TAB_WAITS)
		return profile_wall(&browser->profile) &&
		       (browser->profile.stalls.len || browser->profile.causes.len);
	if (tab == TAB_TREE)
		return profile_can_have_stacks(&browser->profile);
	return tab != TAB_LOOPS || browser->profile.loops.len;
}

enum tab tab_first(const struct browser *browser)
{
	if (browser->is_diff)
		return TAB_CHANGES;
	if (browser->profile.stalls.len && tab_exists(browser, TAB_WAITS))
		return TAB_WAITS;
	return has_own_lines(&browser->report, browser_total(browser)) ? TAB_LINES : TAB_FUNCTIONS;
}

static void add_changes(struct document *document, const struct report *report,
			const struct diffall *all)
{
	view_verdict(document, report, all, false);
	view_overview(document, report);
	view_notes(document, report);
	view_changed_source(document, report, all);
	view_changes(document, report, all, changed_lines_kind(report, all));
	view_changes(document, report, all, ROW_DIFFFUNC);
	view_say(view_open(document, "basis"), SAY_FAINT, basis_phrase(all));
}

void tab_write(struct browser *browser, enum tab tab)
{
	struct report report = browser->report;
	struct document document = { 0 };

	report.whole = tab != TAB_TREE || browser->place.shows_small;
	if (tab == TAB_CHANGES)
		add_changes(&document, &report, browser->profile.diffall.at[browser->place.event]);
	if (tab == TAB_GAPS)
		view_notes(&document, &report);
	for (size_t i = 0; i < COUNT_OF(tabs[tab].views) && tabs[tab].views[i]; i++)
		tabs[tab].views[i](&document, &report, browser_total(browser));
	layout_document(&browser->screen, &document);
	if (!browser->screen.any_line)
		put_paragraph(&browser->screen, DIM, tabs[tab].if_empty);
}
