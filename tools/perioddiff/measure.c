#include "measure.h"

#include <math.h>

#include "wall.h"

/* Counts vary by about their square root from run to run; this many deviations is no chance. */
#define SAMPLING_DEVIATIONS 3.0

static struct amount *new_series(const struct diff *diff)
{
	return allocate(design_runs(diff->steady.design), sizeof(struct amount));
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

/* The part of an amount that is in gaps: what its samples, at their mean period, do not explain. */
static uint64_t unsampled_part(const struct side *side, struct amount amount)
{
	const struct amount all = side->total->selected;
	uint64_t mean = (all.period - MIN(side->unsampled, all.period)) / MAX(all.count, 1);

	return MIN(amount.period - MIN(amount.count * mean, amount.period), side->unsampled);
}

/* Gaps have a count of 0, and are judged as if they had been sampled like the rest. */
static struct amount as_sampled(const struct side *side, struct amount amount)
{
	const struct event *event = side->total->event;

	if (event_is_cpu_time(event) && !side->drops_kernel)
		amount.count += unsampled_part(side, amount) / sampling_interval(event);
	return wall_as_sampled(&side->profile, event, amount);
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

static bool has_only_sampling_noise(const struct diff *diff)
{
	return !has_repeats(diff) && diff->steady.design.counts != COUNTS_UNKNOWN;
}

/* With one run a side, only the rows about own lines assume a spread. It frees the series. */
static struct change change_in(const struct diff *diff, struct amount *series, bool is_own)
{
	struct change change = measured(diff, series);

	count_as_sampled(diff, series);
	judge(&change, !is_own && has_only_sampling_noise(diff)
			       ? by_sampling_alone(diff, &change)
			       : steady_estimate(&diff->steady, series));
	if (!sides_are_comparable(diff))
		change = (struct change){ change.event, change.change, VERDICT_NOISE,
					  change.old,   change.new,    .margin = NONE };
	dispose(series);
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
	dispose(series);
}

/* Where there are no own lines, functions stand in for them. */
static void offer_unedited(struct diff *diff, const struct own_pairs *pairs)
{
	bool any_line = vec_any(pair, pairs, pair->file);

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

static enum diff_outcome outcome_of(const struct event *event, enum verdict verdict)
{
	if (verdict == VERDICT_NOISE)
		return OUTCOME_UNCHANGED;
	if (event_tells_speed(event))
		return verdict == VERDICT_GREW ? OUTCOME_SLOWER : OUTCOME_FASTER;
	return verdict == VERDICT_GREW ? OUTCOME_LARGER : OUTCOME_SMALLER;
}

/* Whether the verdict would be another with all that one side or the other has lost. */
static bool loss_matters(const struct diff *diff, const struct diffall *all)
{
	struct estimate least = diff->steady.whole, most = least;

	least.change -= diff->unseen.old;
	most.change += diff->unseen.new;
	return unseen_matters(diff->unseen.old + diff->unseen.new, all) &&
	       estimate_verdict(least) != estimate_verdict(most);
}

static void state_outcome(struct diffall *all, const struct diff *diff)
{
	judge(&all->change, diff->steady.whole);
	all->doubt = loss_matters(diff, all)        ? DOUBT_LOST
		     : diff->steady.is_contradicted ? DOUBT_LINES
						    : DOUBT_NONE;
	if (!all->doubt)
		all->outcome = outcome_of(all->change.event, all->change.verdict);
	all->unseen_in_line = (uint64_t)whole_periods(diff->steady.unseen_in_line);
	all->unseen_everywhere = (uint64_t)whole_periods(diff->steady.unseen_everywhere);
	if (!has_repeats(diff))
		all->assumed_spread = design_spread(diff->steady.design, ASSUMED_RUN_SPREAD);
	if (has_only_sampling_noise(diff) && !diff->steady.has_exact_totals)
		all->change.verdict = estimate_verdict(by_sampling_alone(diff, &all->change));
}

/* Even the totals depend on names, if those selected their samples. */
static enum diff_doubt doubt_of_totals(const struct diff *diff)
{
	if (lengths_differ(diff))
		return DOUBT_LENGTHS;
	return diff->unequal && (total_is_partial(diff->old.total) ||
				 total_is_partial(diff->new.total))
		       ? DOUBT_SYMBOLS
		       : DOUBT_NONE;
}

/* A selection is judged by its sum, since it may be spread over any number of threads. */
static bool is_judged_by_longest_thread(const struct diff *diff)
{
	return diff->by == BASIS_PERIOD && diff->old.runs.longest.len &&
	       diff->new.runs.longest.len && !total_is_partial(diff->old.total) &&
	       !total_is_partial(diff->new.total);
}

static struct design design_of(const struct diff *diff)
{
	enum counting old = diff->old.total->event->counts, new = diff->new.total->event->counts;
	size_t runs = diff->new.runs.count;

	return (struct design){ diff->old.runs.count,
				runs,
				old == COUNTS_UNKNOWN || new == COUNTS_UNKNOWN ? COUNTS_UNKNOWN
				: old == COUNTS_EXACT &&new == COUNTS_EXACT    ? COUNTS_EXACT
									       : COUNTS_SAMPLED,
				diff->is_paired,
				diff->is_sequential ? share_of_look(runs) : 1,
				((double)mean_total(&diff->old) + (double)mean_total(&diff->new)) /
					2,
				diff->old.total->event->measure == MEASURE_MEMORY &&old !=
					COUNTS_UNKNOWN &&new != COUNTS_UNKNOWN };
}

/* The machine's load stretches sampled work on a CPU, but not waits, bytes or exact counts. */
static bool lines_gauge_load(const struct diff *diff)
{
	return diff->old.total->event->measure == MEASURE_CPU &&
	       diff->steady.design.counts == COUNTS_SAMPLED && sides_are_comparable(diff);
}

static struct amount *totals_of(const struct diff *diff)
{
	const struct runs *old = &diff->old.runs, *new = &diff->new.runs;
	bool by_longest = is_judged_by_longest_thread(diff);
	struct amount *totals = new_series(diff);

	memcpy(totals, by_longest ? old->longest.at : old->totals.at, old->count * sizeof(*totals));
	memcpy(totals + old->count, by_longest ? new->longest.at : new->totals.at,
	       new->count * sizeof(*totals));
	return totals;
}

struct diffall measure_whole(struct diff *diff, const struct own_pairs *pairs)
{
	struct amount *totals;
	struct diffall all;

	diff->steady = (struct steady){ design_of(diff), diff->by,
					side_is_exact(&diff->old) && side_is_exact(&diff->new) };
	diff->unseen = (struct unseen){ side_unseen(&diff->old), side_unseen(&diff->new) };
	totals = totals_of(diff);
	all = (struct diffall){ measured(diff, totals),
				diff->by,
				OUTCOME_UNKNOWN,
				diff->old.runs.count,
				diff->new.runs.count,
				NONE,
				NONE,
				NONE };
	count_as_sampled(diff, totals);
	offer_unedited(diff, pairs);
	steady_judge(&diff->steady, totals, lines_gauge_load(diff));
	if (diff->by == BASIS_PERIOD && !(all.doubt = doubt_of_totals(diff)))
		state_outcome(&all, diff);
	return all;
}
