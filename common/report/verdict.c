#include "common/report/verdict.h"

#include <inttypes.h>
#include <math.h>

#include "common/report/units.h"

/* In percent of the old total. A smaller correction for load is not worth a mention. */
#define CORRECTION_SHOWN_MIN 1.0

static double share_of(const struct diffall *all, double period)
{
	return all->change.old.period ? 100 * period / (double)all->change.old.period : 0;
}

static bool has_repeats(const struct diffall *all)
{
	return all->old_runs != NONE && all->new_runs != NONE &&
	       MAX(all->old_runs, all->new_runs) > 1;
}

static const char *figures(const struct profile *profile, const struct diffall *all)
{
	const struct change *change = &all->change;
	bool names_event = profile->diffall.len > 1 || !event_is_cpu_time(change->event);
	const char *text =
		intern_printf("%s to %s%s%s", units_amount(change->event, change->old.period),
			      units_amount(change->event, change->new.period),
			      names_event ? " of " : "", names_event ? change->event->name : "");

	if (!has_repeats(all))
		return text;
	if (all->old_runs == all->new_runs)
		return intern_printf("%s a run, over %" PRIu64 " runs a side", text, all->old_runs);
	return intern_printf("%s a run, over %" PRIu64 " and %" PRIu64 " runs", text, all->old_runs,
			     all->new_runs);
}

/* A stream that is too old to have an outcome has a verdict from sampling noise alone. */
static enum diff_outcome outcome_of(const struct diffall *all)
{
	if (all->change.margin != NONE || all->by != BASIS_PERIOD)
		return all->outcome;
	return all->change.verdict == VERDICT_GREW     ? OUTCOME_SLOWER
	       : all->change.verdict == VERDICT_SHRANK ? OUTCOME_FASTER
						       : OUTCOME_UNCHANGED;
}

static const char *changed_by(const char *word, const struct diffall *all, const char *amounts)
{
	const struct change *change = &all->change;
	double measured = share_of(all, (double)change->change),
	       adjusted =
		       change->margin == NONE ? measured : share_of(all, (double)change->adjusted),
	       margin = change->margin == NONE ? 0 : share_of(all, (double)change->margin);
	const char *interval = margin >= 0.05 ? intern_printf(" (give or take %.1f)", margin) : "";

	if (fabs(adjusted - measured) < CORRECTION_SHOWN_MIN)
		return intern_printf("%s by %.1f%%%s: %s.", word, fabs(measured), interval,
				     amounts);
	if (adjusted * measured > 0)
		return intern_printf(
			"%s by %.1f%%: %s; by %.1f%%%s after allowing for the machine's load.",
			word, fabs(measured), amounts, fabs(adjusted), interval);
	return intern_printf("%s by %.1f%%%s beyond what the machine's load can explain; as "
			     "measured, %s: %s.",
			     word, fabs(adjusted), interval, units_signed_percent(measured),
			     amounts);
}

const char *verdict_sentence(const struct profile *profile, const struct diffall *all)
{
	const char *amounts = figures(profile, all);

	switch (outcome_of(all)) {
	case OUTCOME_SLOWER:
		return changed_by("Slower", all, amounts);
	case OUTCOME_FASTER:
		return changed_by("Faster", all, amounts);
	case OUTCOME_UNCHANGED:
		return intern_printf(
			"No change seen: %s (%s, within noise).", amounts,
			units_signed_percent(share_of(all, (double)all->change.change)));
	default:
		return intern_printf("%s: %s.",
				     all->by == BASIS_SHARE ? "Shares alone are compared"
							    : "No verdict",
				     amounts);
	}
}

static const char *least_seen(const struct diffall *all, uint64_t period)
{
	double share = share_of(all, (double)period);

	return share < 1 ? intern_printf("%.1f%%", ceil(10 * share) / 10)
			 : intern_printf("%.0f%%", ceil(share));
}

const char *verdict_caveat(const struct profile *profile, const struct diffall *all)
{
	struct buf text = { 0 };

	(void)profile;
	if (all->outcome == OUTCOME_UNCHANGED && all->unseen_everywhere &&
	    all->unseen_everywhere != NONE && all->unseen_in_line != NONE)
		buf_printf(&text,
			   "Under %s in one line, or %s everywhere, would not show; use more runs.",
			   least_seen(all, all->unseen_in_line),
			   least_seen(all, all->unseen_everywhere));
	if (all->outcome != OUTCOME_UNKNOWN && all->assumed_spread != NONE && all->assumed_spread)
		buf_printf(&text,
			   "%sOne run a side cannot show how much runs vary, so %" PRIu64
			   "%% is assumed; --runs 5 measures it.",
			   text.len ? " " : "", all->assumed_spread);
	if (all->outcome != OUTCOME_UNKNOWN && all->assumed_spread == 0)
		buf_text(&text, "The counts are exact for these two runs. Threads and random hash "
				"seeds make runs vary; --runs 3 shows by how much.");
	return text.len ? intern_buf(&text) : NULL;
}
