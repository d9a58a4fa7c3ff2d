/* The report on a diff. Declared in report.h. */
#include <inttypes.h>

#include "common/io/path.h"
#include "common/report/phrases.h"
#include "summary.h"

enum { AMOUNT_WIDTH = 15, NAME_ROOM = 50 };

static const char *signed_amount(const struct event *event, int64_t change)
{
	return intern_printf("%s%s", change < 0 ? "-" : "+",
			     units_amount(event, (uint64_t)llabs(change)));
}

static double share_of(int64_t change, const struct diffall *all)
{
	return all->change.old.period ? 100 * (double)change / (double)all->change.old.period : 0;
}

static void write_total(struct report *report, const struct diffall *all)
{
	const struct change *change = &all->change;
	const char *text = intern_printf("%s before, %s after",
					 units_amount(change->event, change->old.period),
					 units_amount(change->event, change->new.period));

	if (all->by == BASIS_PERIOD)
		text = intern_printf("%s: %s (%+.2f%%%s)", text,
				     signed_amount(change->event, change->change),
				     share_of(change->change, all),
				     change->verdict == VERDICT_NOISE ? ", within noise" : "");
	put(&report->screen, BOLD, change->event->name);
	put(&report->screen, PLAIN, ": ");
	put_wrapped(&report->screen, PLAIN, text);
	end_line(&report->screen);
}

static void put_figures(struct screen *screen, const struct diffall *all, const struct delta *delta)
{
	const struct change *change = &delta->change;
	const char *style = change->verdict == VERDICT_NOISE ? DIM
			    : change->change > 0             ? "1;31"
							     : "1;32";

	put_format(screen, style, "%+8.2f%%%s%*s", share_of(change->change, all),
		   change->verdict == VERDICT_NOISE ? "~" : " ", AMOUNT_WIDTH - 1,
		   signed_amount(change->event, change->change));
	put_format(screen, PLAIN, "%+9.2f%%  ", share_of(delta->total_change, all));
}

static void put_line(struct report *report, const struct delta *delta)
{
	static const char *const remarks[] = { [PAIRING_EDITED] = " edited",
					       [PAIRING_ADDED] = " added",
					       [PAIRING_REMOVED] = " removed" };
	struct screen *screen = &report->screen;
	size_t start = screen->column;

	put_format(screen, DIM, "%s%s  ",
		   report_place(report, delta->file,
				delta->new_line != NONE ? delta->new_line : delta->old_line),
		   word_is_foreign(delta->pairing) ? "" : text_or(remarks[delta->pairing], ""));
	put_within(screen, PLAIN, interned_bytes(delta->text), SIZE_MAX);
	if (!delta->old_text)
		return;
	end_line(screen);
	move_to(screen, start);
	put(screen, DIM, "was  ");
	put_within(screen, DIM, interned_bytes(delta->old_text), SIZE_MAX);
}

static void write_deltas(struct report *report, const struct diffall *all, enum row_kind kind)
{
	struct screen *screen = &report->screen;
	size_t shown = 0;

	vec_each(record, &report->profile->rows[kind]) {
		const struct delta *delta = *record;

		if (delta->change.event != all->change.event ||
		    (!delta->change.change && !delta->total_change) || shown == report_top(report))
			continue;
		if (!shown++) {
			put_heading(report,
				    kind == ROW_DIFFFUNC ? "Change by function" : "Change by line",
				    intern_printf("%% of the old %s; ~ is within noise",
						  all->change.event->name));
			put_format(screen, DIM, "%9s%*s%10s", "self", AMOUNT_WIDTH, "", "total");
			end_line(screen);
		}
		put_figures(screen, all, delta);
		if (kind == ROW_DIFFLINE) {
			put_line(report, delta);
		} else {
			put_format(screen, PLAIN, "%s  ",
				   shorten_name(shown_row_name(NULL, delta->function), NAME_ROOM));
			put(screen, DIM,
			    delta->file ? report_file(report, delta->file)
					: text_or(shown_jit_place(delta->function),
						  path_base(delta->dso_path)));
		}
		end_line(screen);
	}
}

void write_changes(struct report *report)
{
	const struct profile *profile = report->profile;

	vec_each_ptr(all, &profile->diffall)
		write_total(report, all);
	put_wrapped(&report->screen, DIM, basis_phrase(profile->diffall.at[0]->by));
	end_line(&report->screen);
	write_notes(report);
	vec_each_ptr(all, &profile->diffall) {
		write_deltas(report, all, ROW_DIFFFUNC);
		write_deltas(report, all, ROW_DIFFLINE);
	}
}
