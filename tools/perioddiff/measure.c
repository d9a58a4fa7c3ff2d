#include "measure.h"

#include <math.h>

/* Counts vary by about their square root from run to run; this many deviations is no chance. */
#define SAMPLING_DEVIATIONS 3.0

static struct amount *new_series(const struct diff *diff)
{
	return xcalloc(design_runs(diff->steady.design), sizeof(struct amount));
}

static void add_rows(const struct diff *diff, struct amount *series, struct compared rows,
		     bool total)
{
	runs_add(&diff->old.runs, rows.kind, rows.old, total, series);
	runs_add(&diff->new.runs, rows.kind, rows.new, total, series + diff->old.runs.count);
}

static int64_t whole_periods(long double exact)
{
	return llroundl(fmaxl(fminl(exact, INT64_MAX / 2 * 2), -(INT64_MAX / 2 * 2)));
}

static uint64_t divided(uint64_t sum, size_t runs)
{
	return sum / runs + (2 * (sum % runs) >= runs);
}

static struct amount per_run(const struct side *side, struct amount sum)
{
	return (struct amount){ divided(sum.period, side->runs.count),
				divided(sum.count, side->runs.count) };
}

static uint64_t mean_total(const struct side *side)
{
	struct amount sum = { 0 };

	vec_each(total, &side->runs.totals)
		amount_add(&sum, *total);
	return per_run(side, sum).period;
}

static struct amount as_sampled(const struct side *side, struct amount amount)
{
	return wall_as_sampled(&side->profile, side->total->event, amount);
}

/* Call it once the figures are taken, before the series is judged. */
static void count_as_sampled(const struct diff *diff, struct amount *series)
{
	for (size_t run = 0; run < design_runs(diff->steady.design); run++)
		series[run] = as_sampled(run < diff->old.runs.count ? &diff->old : &diff->new,
					 series[run]);
}

/* By share, the new side is scaled to the old total. */
static double scale_of(const struct diff *diff)
{
	uint64_t old = mean_total(&diff->old), new = mean_total(&diff->new);

	return diff->by == BASIS_SHARE && new ? (double)old / (double)new : 1;
}

/* The figures as measured, with no verdict yet. */
static struct change measured(const struct diff *diff, const struct amount *series)
{
	struct amount old = per_run(&diff->old, series_sum(diff->steady.design, series, false)),
		      new = per_run(&diff->new, series_sum(diff->steady.design, series, true));

	return (struct change){ diff->old.total->event,
				whole_periods((long double)scale_of(diff) *
						      (long double)new.period -
					      (long double)old.period),
				VERDICT_NOISE, old, new };
}

static void judge(struct change *change, struct estimate estimate)
{
	change->adjusted = whole_periods(estimate.change);
	change->margin = (uint64_t)whole_periods(estimate.margin);
	change->verdict = estimate_verdict(estimate);
}

static struct estimate by_sampling_alone(const struct diff *diff, const struct change *change)
{
	const struct design design = diff->steady.design;
	double scale = scale_of(diff);

	return (struct estimate){
		(double)change->change,
		SAMPLING_DEVIATIONS *
			sqrt(noise_of_sampling(design, as_sampled(&diff->old, change->old)) +
			     scale * scale *
				     noise_of_sampling(design, as_sampled(&diff->new, change->new)))
	};
}

static bool has_repeats(const struct diff *diff)
{
	return design_runs(diff->steady.design) > 2;
}

/* With one run a side, only the rows about own lines assume a spread. It frees the series. */
static struct change change_in(const struct diff *diff, struct amount *series, bool is_own)
{
	struct change change = measured(diff, series);

	count_as_sampled(diff, series);
	judge(&change, is_own || has_repeats(diff) ? noise_estimate(&diff->steady.for_lines, series)
						   : by_sampling_alone(diff, &change));
	/* Cost that lost its name on one side only seems to have moved. */
	if (!sides_are_comparable(diff))
		judge(&change, (struct estimate){ 0, fabs((double)change.change) });
	free(series);
	return change;
}

static struct change measure_rows(const struct diff *diff, struct compared rows, bool total)
{
	struct amount *series = new_series(diff);

	add_rows(diff, series, rows, total);
	return change_in(diff, series, rows.kind == ROW_BYOWN);
}

struct change measure_self(const struct diff *diff, struct compared rows)
{
	return measure_rows(diff, rows, false);
}

struct change measure_total(const struct diff *diff, struct compared rows)
{
	return measure_rows(diff, rows, true);
}

struct change measure_call(const struct diff *diff, const struct call_pair *call)
{
	struct amount *series = new_series(diff);

	vec_each_ptr(via, &call->old)
		add_rows(diff, series, (struct compared){ ROW_BYVIA, .old = &via->cost }, false);
	vec_each_ptr(via, &call->new)
		add_rows(diff, series, (struct compared){ ROW_BYVIA, .new = &via->cost }, false);
	return change_in(diff, series, true);
}

static void offer(struct diff *diff, struct compared rows)
{
	struct amount *series = new_series(diff);

	add_rows(diff, series, rows, false);
	count_as_sampled(diff, series);
	steady_offer(&diff->steady, series);
	free(series);
}

/* Where there are no own lines, functions stand in for them. */
static void offer_unedited(struct diff *diff, const struct own_pairs *pairs)
{
	bool any_line = false;

	vec_each(pair, pairs)
		any_line |= pair->file != NULL;
	vec_each(pair, pairs)
		if (any_line && (pair->pairing == PAIRING_NONE || pair->pairing == PAIRING_SAME))
			offer(diff,
			      (struct compared){ ROW_BYOWN, pair->old ? &pair->old->cost : NULL,
						 pair->new ? &pair->new->cost : NULL });
	vec_each(function, &diff->new.functions)
		if (!any_line && function->partner)
			offer(diff, (struct compared){ ROW_BYFUNC, &function->partner->row->cost,
						       &function->row->cost });
}

static void state_outcome(struct diffall *all, const struct diff *diff)
{
	static const enum diff_outcome outcomes[] = { [VERDICT_NOISE] = OUTCOME_UNCHANGED,
						      [VERDICT_GREW] = OUTCOME_SLOWER,
						      [VERDICT_SHRANK] = OUTCOME_FASTER };

	judge(&all->change, diff->steady.whole);
	all->outcome = outcomes[all->change.verdict];
	all->unseen_in_line = (uint64_t)whole_periods(diff->steady.unseen_in_line);
	all->unseen_everywhere = (uint64_t)whole_periods(diff->steady.unseen_everywhere);
	if (has_repeats(diff))
		return;
	all->assumed_spread = diff->steady.design.is_exact ? 0 : ASSUMED_RUN_SPREAD;
	all->change.verdict = estimate_verdict(by_sampling_alone(diff, &all->change));
}

/* Even the totals depend on names, if those selected their samples. */
static bool totals_are_comparable(const struct diff *diff)
{
	return sides_are_comparable(diff) ||
	       (!total_is_partial(diff->old.total) && !total_is_partial(diff->new.total));
}

/* A selection is judged by its sum, since it may be spread over any number of threads. */
static bool is_judged_by_longest_thread(const struct diff *diff)
{
	return diff->by == BASIS_PERIOD && diff->old.runs.longest.len &&
	       diff->new.runs.longest.len && !total_is_partial(diff->old.total) &&
	       !total_is_partial(diff->new.total);
}

static bool is_counted(const struct side *side)
{
	return side->total->event->counts == COUNTS_EXACT;
}

struct diffall measure_whole(struct diff *diff, const struct own_pairs *pairs)
{
	struct runs *old = &diff->old.runs, *new = &diff->new.runs;
	struct amount *totals;
	struct change change;
	bool by_longest;
	struct diffall all;

	runs_sum(old, &diff->old.profile, diff->old.total);
	runs_sum(new, &diff->new.profile, diff->new.total);
	steady_release(&diff->steady);
	diff->steady.design = (struct design){ old->count, new->count,
					       is_counted(&diff->old) && is_counted(&diff->new) };
	totals = new_series(diff);
	by_longest = is_judged_by_longest_thread(diff);
	memcpy(totals, by_longest ? old->longest.at : old->totals.at, old->count * sizeof(*totals));
	memcpy(totals + old->count, by_longest ? new->longest.at : new->totals.at,
	       new->count * sizeof(*totals));
	change = measured(diff, totals);
	count_as_sampled(diff, totals);
	/* The machine's load does not stretch waits and work alike, so no line can gauge it. */
	if (sides_are_comparable(diff) &&
	    !(diff->by == BASIS_PERIOD && text_is(change.event->name, WALL_NAME)))
		offer_unedited(diff, pairs);
	steady_judge(&diff->steady, totals, diff->by);
	all = (struct diffall){ change, diff->by, OUTCOME_UNKNOWN, old->count, new->count, NONE,
				NONE,   NONE };
	if (diff->by == BASIS_PERIOD && totals_are_comparable(diff))
		state_outcome(&all, diff);
	free(totals);
	return all;
}
