/* What could not be resolved, and its cure. Declared in report.h. */
#include "common/report/gaps.h"
#include "common/report/phrases.h"
#include "report.h"

enum { GAPS_SHOWN = 4 };
/* Gaps smaller than this, in percent, are not worth a reader's time. */
#define GAP_SHOWN_MIN 0.1

static void write_gap(struct report *report, const struct total *total, const struct gap *gap,
		      uint64_t period, size_t count)
{
	struct screen *screen = &report->screen;
	const char *more = count > 1 ? intern_printf(" and %zu more", count - 1) : "";

	put_share(screen, period, report_whole(report, total));
	move_to(screen, SHARE_WIDTH + 2);
	put_wrapped(screen, PLAIN,
		    intern_printf("%s: %s%s", reason_phrase(gap->reason), gap->subject, more));
	end_line(screen);
	move_to(screen, SHARE_WIDTH + 2);
	put_wrapped(screen, DIM, gap->advice);
	end_line(screen);
}

void write_gaps(struct report *report, const struct total *total)
{
	struct gap_groups groups = gaps_group(report->profile, total->event);

	for (size_t i = 0; i < MIN(groups.len, GAPS_SHOWN) &&
			   percent(groups.at[i].period, total->selected.period) >= GAP_SHOWN_MIN;
	     i++) {
		if (!i)
			put_heading(report, "Largest gaps", report_whole_name(report, total->event->name));
		write_gap(report, total, groups.at[i].largest, groups.at[i].period,
			  groups.at[i].count);
	}
	vec_release(&groups);
}
