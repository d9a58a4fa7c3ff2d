#include "common/report/verdict.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "common/report/heap_words.h"
#include "common/report/words.h"

/* In points. Changes in CPU and elapsed time that are closer than this tell the same story. */
#define STORIES_APART_MIN 10.0

static double share_of(const struct diffall *all, double period)
{
	return all->change.old.period ? 100 * period / (double)all->change.old.period : 0;
}

static bool has_repeats(const struct diffall *all)
{
	return all->old_runs != NONE && all->new_runs != NONE &&
	       MAX(all->old_runs, all->new_runs) > 1;
}

/* `event` follows the amounts: "of CPU time". */
static const char *figures(const struct diffall *all, const char *event)
{
	const struct change *change = &all->change;
	const char *text =
		intern_printf("%s to %s%s%s", units_amount(change->event, change->old.period),
			      units_amount(change->event, change->new.period), event ? " " : "",
			      text_or(event, ""));

	if (!has_repeats(all))
		return text;
	if (all->old_runs == all->new_runs)
		return intern_printf("%s a run, over %" PRIu64 " runs a side", text, all->old_runs);
	return intern_printf("%s a run, over %" PRIu64 " and %" PRIu64 " runs", text, all->old_runs,
			     all->new_runs);
}

/* The figure that it states is `adjusted`, which the gate judges. */
static const char *changed_by(const char *word, const struct diffall *all, const char *amounts)
{
	const struct change *change = &all->change;
	double measured = share_of(all, (double)change->change),
	       stated = change->margin == NONE ? measured : share_of(all, (double)change->adjusted),
	       margin = change->margin == NONE ? 0 : share_of(all, (double)change->margin);
	const char *interval = margin >= 0.05 ? intern_printf(" (give or take %.1f)", margin) : "";

	if (fabs(stated - measured) < 0.05)
		return intern_printf("%s by %.1f%%%s: %s.", word, fabs(stated), interval, amounts);
	return intern_printf("%s by %.1f%%%s %s; as measured, %s: %s.", word, fabs(stated),
			     interval,
			     change->event->measure == MEASURE_ELAPSED
				     ? "without the time queued for a CPU"
				     : "if the unchanged lines show the machine's load",
			     units_signed_percent(measured), amounts);
}

const char *verdict_doubt(enum diff_doubt doubt)
{
	switch (doubt) {
	case DOUBT_LINES:
		return "the measured change is within noise, and the shares of the lines point the "
		       "other way; more runs would settle it, as --compare makes them, and so "
		       "would --count";
	case DOUBT_LOST:
		return "what was lost while recording could change the result; the report's notes "
		       "say what "
		       "that was, and how to record it";
	case DOUBT_LENGTHS:
		return "a running program was recorded for different times; compare shares with "
		       "--by share (and gate with --fail-over) or, if both did equal work, give "
		       "--by period";
	case DOUBT_SYMBOLS:
		return "the selection sees more of one side than of the other; record and "
		       "symbolize both alike";
	default:
		return NULL;
	}
}

static const char *sentence_on(const struct diffall *all, const char *event)
{
	const char *amounts = figures(all, event);
	bool is_memory = all->change.event->measure == MEASURE_MEMORY;

	if (is_memory && !all->change.old.period && all->change.new.period)
		return intern_printf("New: %s.", amounts);
	switch (all->outcome) {
	case OUTCOME_SLOWER:
		return changed_by("Slower", all, amounts);
	case OUTCOME_FASTER:
		return changed_by("Faster", all, amounts);
	case OUTCOME_LARGER:
		return changed_by(is_memory ? "Larger" : "Up", all, amounts);
	case OUTCOME_SMALLER:
		return changed_by(is_memory ? "Smaller" : "Down", all, amounts);
	case OUTCOME_UNCHANGED:
		return intern_printf(
			"No change seen: %s (%s, within noise%s).", amounts,
			units_signed_percent(share_of(all, (double)all->change.change)),
			all->change.event->measure == MEASURE_ELAPSED &&
					(uint64_t)llabs(all->change.change) > all->change.margin
				? " but for the time queued for a CPU"
				: "");
	default:
		return intern_printf("%s: %s.",
				     all->by == BASIS_SHARE ? "Shares alone are compared"
							    : "No verdict",
				     amounts);
	}
}

/* The change in elapsed time, as if it were that of an event over the same runs as `cpu`. */
static struct diffall elapsed_like(const struct diffall *cpu, const struct diffusage *row,
				   const struct event *event)
{
	struct diffall all = *cpu;

	all.change = (struct change){ event,
				      (int64_t)(row->new.elapsed - row->old.elapsed),
				      row->verdict,
				      { row->old.elapsed },
				      { row->new.elapsed },
				      row->adjusted,
				      row->margin };
	all.outcome = row->verdict == VERDICT_GREW     ? OUTCOME_SLOWER
		      : row->verdict == VERDICT_SHRANK ? OUTCOME_FASTER
						       : OUTCOME_UNCHANGED;
	return all;
}

static bool tell_one_story(const struct diffall *a, const struct diffall *b)
{
	double apart = share_of(a, (double)a->change.adjusted) -
		       share_of(b, (double)b->change.adjusted),
	       margins = share_of(a, (double)a->change.margin) +
			 share_of(b, (double)b->change.margin);

	return a->outcome == b->outcome &&
	       (a->outcome == OUTCOME_UNCHANGED || fabs(apart) <= fmax(margins, STORIES_APART_MIN));
}

static const char *labelled(const char *label, const struct diffall *all)
{
	const char *sentence = sentence_on(all, NULL);

	return intern_printf("%s: %c%s", label, tolower((unsigned char)*sentence), sentence + 1);
}

/* The one that changed leads; if both did, elapsed time, which is what a user feels. */
static const char *both_sentences(const struct diffall *cpu, const struct diffall *elapsed)
{
	const char *of_cpu = labelled("CPU time", cpu),
		   *of_elapsed = labelled("Elapsed time", elapsed);

	return elapsed->outcome == OUTCOME_UNCHANGED ? intern_printf("%s %s", of_cpu, of_elapsed)
						     : intern_printf("%s %s", of_elapsed, of_cpu);
}

const char *verdict_sentence(const struct profile *profile, const struct diffall *all)
{
	const struct diffusage *usage = profile->diffusage.len ? profile->diffusage.at[0] : NULL;
	bool is_cpu_time = event_is_cpu_time(all->change.event);

	if (usage && usage->margin != NONE && is_cpu_time && all->outcome != OUTCOME_UNKNOWN) {
		const struct event event = event_of_waits();
		const struct diffall elapsed = elapsed_like(all, usage, &event);

		if (!tell_one_story(all, &elapsed))
			return both_sentences(all, &elapsed);
	}
	return sentence_on(all, verdict_event(profile, all));
}

const char *verdict_event(const struct profile *profile, const struct diffall *all)
{
	if (heap_noun(profile, all->change.event))
		return heap_noun(profile, all->change.event);
	return profile->diffall.len > 1 || !event_is_cpu_time(all->change.event)
		       ? intern_printf("of %s", event_title(profile, all->change.event))
		       : NULL;
}

static const char *least_seen(const struct diffall *all, uint64_t period)
{
	double share = share_of(all, (double)period);

	return share < 1 ? intern_printf("%.1f%%", ceil(10 * share) / 10)
			 : intern_printf("%.0f%%", ceil(share));
}

const char *verdict_caveat(const struct diffall *all)
{
	struct buf text = { 0 };

	if (verdict_doubt(all->doubt))
		return intern_printf("That is because %s.", verdict_doubt(all->doubt));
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
	if (all->outcome != OUTCOME_UNKNOWN && all->assumed_spread != NONE &&
	    all->change.event->counts == COUNTS_UNKNOWN)
		buf_text(&text, " The profile does not say how many samples it holds, so that "
				"stands for their noise too.");
	if (all->outcome != OUTCOME_UNKNOWN && all->assumed_spread == 0)
		buf_text(&text, "These counts have no sampling noise. Threads and random hash "
				"seeds make runs vary; --runs 3 shows by how much.");
	return text.len ? intern_buf(&text) : NULL;
}
