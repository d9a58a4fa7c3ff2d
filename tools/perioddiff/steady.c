#include "steady.h"

#include <math.h>

/* How often noise may pass for a change in any of the lines. */
#define CHANCE_OF_LINES 0.03
/* A line with fewer samples, or a smaller part of all, says little; such lines count as one. */
enum { LINE_SAMPLES_MIN = 25, LINE_PARTS_MAX = 200 };

/* The search for the lines that moved together. */
struct search {
	size_t runs, count, dropped;
	struct amount *lines; /* `count` series */
	struct amount *sum;   /* of those */
	double *loads;        /* scratch */
	struct yardstick yardstick;
	double widest; /* of the margins in the last round */
};

void steady_offer(struct steady *steady, const struct amount *series)
{
	for (size_t run = 0; run < design_runs(steady->design); run++)
		vec_add(&steady->lines, series[run]);
}

static uint64_t samples_of(struct design design, const struct amount *series)
{
	return series_sum(design, series, false).count + series_sum(design, series, true).count;
}

static void add_series(struct amount *sum, const struct amount *series, size_t runs)
{
	for (size_t run = 0; run < runs; run++)
		amount_add(&sum[run], series[run]);
}

static void subtract_series(struct amount *rest, const struct amount *series, size_t runs)
{
	for (size_t run = 0; run < runs; run++)
		rest[run] = (struct amount){ rest[run].period - series[run].period,
					     rest[run].count - series[run].count };
}

static struct search start_search(const struct steady *steady, const struct amount *totals)
{
	size_t runs = design_runs(steady->design);
	uint64_t least = MAX(LINE_SAMPLES_MIN, samples_of(steady->design, totals) / LINE_PARTS_MAX);
	struct search search = { runs, .lines = allocate(steady->lines.len + runs, sizeof(*totals)),
				 .sum = allocate(runs, sizeof(*totals)),
				 .loads = allocate(runs, sizeof(double)) };
	struct amount *small = allocate(runs, sizeof(*small));

	for (size_t at = 0; at < steady->lines.len; at += runs) {
		const struct amount *line = steady->lines.at + at;

		add_series(samples_of(steady->design, line) < least
				   ? small
				   : search.lines + runs * search.count++,
			   line, runs);
		add_series(search.sum, line, runs);
	}
	if (samples_of(steady->design, small))
		add_series(search.lines + runs * search.count++, small, runs);
	search.yardstick =
		yardstick_of(steady->design, CHANCE_OF_LINES / (double)MAX(search.count, 1),
			     ASSUMED_LINE_SPREAD);
	return search;
}

/* Takes each run's load from a series, so that the old side's is 1. False if a run has nothing. */
static bool measure_by(struct yardstick *yardstick, const struct amount *series, double *loads)
{
	const struct design design = yardstick->design;
	double old = (double)series_sum(design, series, false).period / (double)design.old_runs;

	for (size_t run = 0; run < design_runs(design); run++) {
		if (!series[run].period)
			return false;
		loads[run] = (double)series[run].period / old;
	}
	yardstick->loads = loads;
	yardstick->load_variance = noise_of_ratio(design, series);
	return true;
}

/* How a line moved against all the others. */
struct straying {
	bool beyond_noise;
	double distance; /* by sampling noise alone, which ranks lines more surely than few runs do
			  */
};

static struct straying straying_of(struct search *search, const struct amount *line)
{
	struct yardstick yardstick = search->yardstick;
	struct straying straying = { 0 };

	subtract_series(search->sum, line, search->runs);
	if (measure_by(&yardstick, search->sum, search->loads)) {
		struct estimate estimate = noise_estimate(&yardstick, line);

		search->widest = fmax(search->widest, estimate.margin);
		yardstick.measured_errors = 0;
		straying = (struct straying){ estimate_verdict(estimate) != VERDICT_NOISE,
					      fabs(estimate.change) /
						      noise_estimate(&yardstick, line).margin };
	} else {
		search->widest = INFINITY; /* nothing measures the load that this line met */
	}
	add_series(search->sum, line, search->runs);
	return straying;
}

/* One line's change makes all the others seem to move, so only the farthest goes. False if none. */
static bool drop_stray(struct search *search)
{
	struct amount *stray = search->lines;
	bool any = false;
	double most = 0;

	search->widest = 0;
	for (size_t i = 0; i < search->count; i++) {
		struct straying straying = straying_of(search, search->lines + i * search->runs);

		any |= straying.beyond_noise;
		if (straying.distance > most) {
			most = straying.distance;
			stray = search->lines + i * search->runs;
		}
	}
	if (!any)
		return false;
	subtract_series(search->sum, stray, search->runs);
	memmove(stray, search->lines + --search->count * search->runs,
		search->runs * sizeof(*stray));
	search->dropped++;
	return true;
}

/* Leaves the lines that moved together. False if they are too few to say which lines changed. */
static bool find_steady_lines(struct search *search)
{
	while (drop_stray(search))
		continue;
	return search->count >= 2 && search->count > search->dropped;
}

/*
 * The steady lines, whose sum is `sum`, have no change by definition. The others were picked for
 * straying, so their interval allows for the number of lines, and for the noise of the load itself.
 */
static struct estimate without_load(const struct yardstick *corrected, const struct amount *totals,
				    const struct amount *sum)
{
	size_t runs = design_runs(corrected->design);
	struct amount *others = allocate(runs, sizeof(*others));

	add_series(others, totals, runs);
	subtract_series(others, sum, runs);
	return noise_estimate(corrected, others);
}

/* `search` is NULL if the lines cannot tell the load. */
static void judge_periods(struct steady *steady, const struct amount *totals, struct search *search)
{
	const struct yardstick plain = yardstick_of(steady->design, CHANCE, ASSUMED_RUN_SPREAD);
	struct yardstick corrected = steady->corrected;
	struct estimate moved, whole;
	bool is_clear;

	steady->as_measured.assumed = plain.assumed;
	steady->whole = steady->measured = steady->has_exact_totals
						   ? noise_estimate_exact(&plain, totals)
						   : noise_estimate(&plain, totals);
	steady->unseen_in_line = steady->unseen_everywhere = steady->measured.margin;
	is_clear = estimate_verdict(steady->measured) != VERDICT_NOISE;
	if (!search || !find_steady_lines(search) ||
	    !measure_by(&corrected, search->sum, steady->loads))
		return;
	/* Lines that moved by more than runs vary were moved by the change, and not by the machine.
	 */
	moved = noise_estimate_ratio(&plain, search->sum);
	if (fabs(moved.change) > moved.margin)
		return;
	whole = without_load(&corrected, totals, search->sum);
	if (estimate_verdict(whole) != VERDICT_NOISE &&
	    !estimate_is_borne_out(whole, steady->measured)) {
		steady->is_contradicted = !is_clear;
		return;
	}
	steady->corrected = corrected;
	steady->unseen_in_line = fmin(search->widest, steady->unseen_everywhere);
	if (!is_clear && estimate_verdict(whole) != VERDICT_NOISE)
		steady->whole = whole;
}

void steady_judge(struct steady *steady, const struct amount *totals, bool lines_gauge_load)
{
	struct search search = start_search(steady, totals);

	steady->loads = allocate(search.runs, sizeof(*steady->loads));
	steady->as_measured = steady->corrected = search.yardstick;
	if (steady->by == BASIS_SHARE)
		measure_by(&steady->corrected, totals, steady->loads);
	else
		judge_periods(steady, totals, lines_gauge_load ? &search : NULL);
}

struct estimate steady_estimate(const struct steady *steady, const struct amount *series)
{
	struct estimate measured, corrected;

	if (steady->by == BASIS_SHARE)
		return noise_estimate(&steady->corrected, series);
	measured = noise_estimate(&steady->as_measured, series);
	if (!steady->corrected.loads || estimate_verdict(measured) != VERDICT_NOISE)
		return measured;
	corrected = noise_estimate(&steady->corrected, series);
	return estimate_verdict(corrected) == VERDICT_NOISE ||
			       estimate_is_borne_out(corrected, measured)
		       ? corrected
		       : measured;
}
