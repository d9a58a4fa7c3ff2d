/* What a report says before its tables, and its warnings. */
#include "common/cost/facts.h"
#include "common/cost/memory.h"
#include "common/report/headline.h"
#include "common/report/notes.h"
#include "common/report/pool_lines.h"
#include "common/view/views.h"

static void say_selection(struct view *view, const struct profile *profile)
{
	const char *path = NULL;
	size_t foci = 0;

	vec_each_ptr(select, &profile->selects) {
		if (!text_is(select->option, "focus") && !text_is(select->option, "callee"))
			continue;
		path = intern_printf("%s %s",
				     path ? intern_printf("%s >", path) : "Focus:", select->value);
		foci++;
	}
	view_say(view, SAY_PLAIN, path);
	if (profile->selects.len > foci)
		view_say(view, SAY_FAINT,
			 intern_printf("Selected with%s", notes_selection(profile)));
}

void view_overview(struct document *document, const struct report *report)
{
	const struct profile *profile = report->profile;
	struct view *view = view_open(document, "overview", .shape = SHAPE_OPENING);
	struct strings usage = usage_lines(profile);

	say_selection(view, profile);
	vec_each_ptr(total, &profile->totals)
		if (profile_is_heap(profile) ? total == profile->totals.at[0]
					     : !is_within_wall(profile, total))
			vec_add(&view->sayings,
				(struct saying){ SAY_HEADLINE, headline_text(profile, total),
						 headline_title(profile, total) });
	vec_each_ptr(line, &usage)
		view_say(view, SAY_PLAIN, line);
}

void view_notes(struct document *document, const struct report *report)
{
	struct view *view = view_open(document, "notes");
	struct strings notes = notes_gather(report->profile, WARNED_MIN);

	vec_each_ptr(note, &notes)
		view_say(view, SAY_WARNING, note);
}

static void add_number(struct view *view, const char *words, uint64_t number)
{
	if (number != NONE)
		view_add(view, .cells = CELLS({ 0 }, number_cell(number)), .words = words);
}

void view_totals(struct document *document, const struct report *report, const struct total *total)
{
	uint64_t runs = heap_runs(report->profile);
	const struct scale scale = { total->event, total->selected.period, .runs = runs },
			   of_all = { total->event, total->all.period, .runs = runs };
	const struct owner_costs owners = owner_costs(report->profile, total->event);
	const struct usage usage = usage_mean(report->profile);
	struct view *view = view_open(document, "totals", "Totals", NULL, scale,
				      { { "cost", AS_SHARE }, { "number", AS_NUMBER } });

	view_add(view,
		 .cells = CELLS(share_cell(of_all, total->selected.period),
				number_cell(profile_is_heap(report->profile)
						    ? NONE
						    : total->selected.count)),
		 .words = "selected");
	for (size_t i = 0; i < OWNERS; i++)
		if (owners.at[i].period || !owners.at[i].is_runtime)
			view_add(view, .cells = CELLS(share_cell(scale, owners.at[i].period)),
				 .words = owners.at[i].words);
	add_number(view, "elapsed", usage.elapsed);
	add_number(view, "queued", usage.queued);
	add_number(view, "user", usage.user);
	add_number(view, "system", usage.system);
	add_number(view, "peak resident", usage.peak);
}
