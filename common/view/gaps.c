/* What could not be resolved, and its cure. */
#include "common/report/gaps.h"

#include "common/binary/kallsyms.h"
#include "common/io/path.h"
#include "common/view/views.h"

enum { GAPS_SHOWN = 4 };

static const char *and_more(const struct gap_group *group)
{
	return group->count > 1 ? intern_printf("and %zu more", group->count - 1) : NULL;
}

static void add_gap(struct view *view, const struct gap_group *group)
{
	const struct gap *gap = group->largest;

	view_add(view, ROLE_ENTRY, { TOPIC_WORDS, .period = group->affected },
		 CELLS(share_cell(view->scale, group->affected)),
		 intern_printf("%s:", reason_phrase(gap->reason)), gap->subject, and_more(group));
	view_add(view, ROLE_ASIDE, .words = gap->advice);
}

/* Few miss the kernel's lines, or the text of a library that has them. */
static bool is_library_without_lines(const struct gap *gap)
{
	return gap->dso && gap_hides_source(gap) && gap->reason != REASON_NO_LINE &&
	       !dso_is_kernel(gap->dso) && gap->dso->bin && gap->dso->bin->reason;
}

void view_gaps(struct document *document, const struct report *report, const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	struct view *view =
		view_open(document, "gaps", "Largest gaps", report_scale_name(report, scale), scale,
			  { { "share", AS_SHARE } }, .shape = SHAPE_WARNINGS);
	struct view *aside = view_open(document, "gaps", .scale = scale);
	struct gap_groups groups = gaps_group(report->profile, total->event);
	size_t shown = 0;

	vec_each(group, &groups) {
		bool matters = percent(group->affected, MIN(scale.whole, total->selected.period)) >=
			       WARNED_MIN;

		if (report->top == ALL_ROWS ||
		    (matters && group->is_in_the_way && shown++ < GAPS_SHOWN))
			add_gap(view, group);
		else if (matters && !group->is_in_the_way && !aside->sayings.len &&
			 is_library_without_lines(group->largest))
			view_say(aside, SAY_FAINT,
				 intern_printf("No lines for %s in %s%s%s: %s",
					       share_cell(scale, group->affected).text,
					       path_base(group->largest->subject),
					       and_more(group) ? " " : "",
					       text_or(and_more(group), ""),
					       text_or(group->largest->advice, "")));
	}
}
