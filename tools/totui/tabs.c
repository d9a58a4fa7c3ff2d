#include "tabs.h"

#include "common/cost/facts.h"
#include "common/report/pool_lines.h"
#include "common/text/loop_marks.h"
#include "common/text/loop_table.h"
#include "common/text/summary.h"
#include "common/text/thread_tables.h"
#include "common/text/tree.h"

static void write_threads_tab(struct report *report, const struct total *total)
{
	(total == wall_total(report->profile) ? write_wall : write_threads)(report, total);
	write_each_thread(report, total);
}

static void write_gaps_tab(struct report *report, const struct total *total)
{
	write_notes(report);
	write_gaps(report, total);
}

static const struct {
	const char *name;
	void (*write)(struct report *report, const struct total *total);
	const char *if_empty;
} tabs[TABS] = {
	[TAB_LINES] = { "Lines", write_line_table },
	[TAB_FUNCTIONS] = { "Functions", write_function_table },
	[TAB_TREE] = { "Call tree" },
	[TAB_THREADS] = { "Threads", write_threads_tab,
			  "The stream does not say which threads ran." },
	[TAB_GAPS] = { "Gaps", write_gaps_tab, "There are none." },
	[TAB_LOOPS] = { "Loops", write_loop_table },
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
	if (tab == TAB_TREE)
		return profile_can_have_stacks(&browser->profile);
	return tab != TAB_LOOPS || browser->profile.loops.len;
}

enum tab tab_first(const struct browser *browser)
{
	const struct event *event = browser_event(browser, browser->place.event);

	vec_each_ptr(row, &browser->profile.byown)
		if (row->cost.event == event && row->file && row->cost.self.period)
			return TAB_LINES;
	return browser->is_diff ? TAB_CHANGES : TAB_FUNCTIONS;
}

void tab_write(struct browser *browser, enum tab tab)
{
	struct report *report = &browser->report;

	report->whole = tab == TAB_TREE ? browser->place.shows_small : browser->is_diff;
	if (tab == TAB_CHANGES)
		write_changes(report);
	else if (tab == TAB_TREE)
		write_tree(report, &browser->all, browser->profile.totals.at[0]);
	else
		tabs[tab].write(report, browser->profile.totals.at[0]);
	if (!browser->tabs[tab].lines.len)
		write_aside(report, 0, DIM, tabs[tab].if_empty);
}
