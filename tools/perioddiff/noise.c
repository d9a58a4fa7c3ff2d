#include "noise.h"

#include <math.h>

#include "common/io/cli.h"
#include "quantile.h"

/* Values as they come by. */
struct moments {
	double count, mean, squares; /* the last is the sum of squared distances from the mean */
};

/* Both sides' runs. */
struct spread {
	struct moments old, new, differences; /* the last is of pairs */
};

static void moments_add(struct moments *moments, double value)
{
	double step = value - moments->mean;

	moments->mean += step / ++moments->count;
	moments->squares += step * (value - moments->mean);
}

static size_t freedom_of(struct design design)
{
	return design.is_paired ? design.old_runs - 1 : design_runs(design) - 2;
}

struct yardstick yardstick_of(struct design design, double chance, unsigned assumed_percent)
{
	size_t freedom = freedom_of(design);

	chance *= design.share_of_chance;
	return (struct yardstick){
		design, .assumed = freedom ? 0 : design_spread(design, assumed_percent) / 100.0,
		.known_errors = quantile(chance, 0), .measured_errors = quantile(chance, freedom)
	};
}

double share_of_look(size_t runs)
{
	double look = 1;

	for (size_t most = FIRST_LOOK_RUNS; most < runs; most *= 2)
		look++;
	return 1 / (look * (look + 1));
}

/* The rest of a JavaScript sample counts as none, but is as much a matter of chance as one. */
double noise_of_sampling(struct design design, struct amount amount)
{
	if (design.counts != COUNTS_SAMPLED)
		return 0;
	return (double)amount.period * (double)amount.period / (double)MAX(amount.count, 1);
}

struct amount series_sum(struct design design, const struct amount *series, bool new)
{
	struct amount sum = { 0 };

	for (size_t run = new ? design.old_runs : 0;
	     run < (new ? design_runs(design) : design.old_runs); run++)
		amount_add(&sum, series[run]);
	return sum;
}

double noise_of_ratio(struct design design, const struct amount *series)
{
	if (design.counts != COUNTS_SAMPLED)
		return 0;
	return 1 / (double)MAX(series_sum(design, series, false).count, 1) +
	       1 / (double)MAX(series_sum(design, series, true).count, 1);
}

static struct spread spread_of(const struct yardstick *yardstick, const struct amount *series,
			       double (*value)(const struct yardstick *yardstick,
					       const struct amount *series, size_t run))
{
	const struct design design = yardstick->design;
	struct spread spread = { 0 };

	for (size_t run = 0; run < design_runs(design); run++)
		moments_add(run < design.old_runs ? &spread.old : &spread.new,
			    value(yardstick, series, run));
	for (size_t run = 0; design.is_paired && run < design.old_runs; run++)
		moments_add(&spread.differences, value(yardstick, series, design.old_runs + run) -
							 value(yardstick, series, run));
	return spread;
}

/* The variance of the difference between the sides' means, as the runs show it. */
static double variance_seen(struct design design, const struct spread *spread)
{
	double freedom = (double)freedom_of(design);

	if (!freedom)
		return 0;
	if (design.is_paired)
		return spread->differences.squares / freedom / spread->differences.count;
	return (spread->old.squares + spread->new.squares) / freedom *
	       (1 / spread->old.count + 1 / spread->new.count);
}

/* Few runs tell the spread poorly, so the part that only they show gets a wider berth. */
static struct estimate compare_sides(const struct yardstick *yardstick, const struct spread *spread,
				     double known)
{
	double seen = variance_seen(yardstick->design, spread);

	return (struct estimate){ spread->new.mean - spread->old.mean,
				  hypot(yardstick->known_errors * sqrt(known),
					yardstick->measured_errors * sqrt(fmax(seen - known, 0))) };
}

static double load_of(const struct yardstick *yardstick, size_t run)
{
	return yardstick->loads ? yardstick->loads[run] : 1;
}

static double without_load(const struct yardstick *yardstick, const struct amount *series,
			   size_t run)
{
	return (double)series[run].period / load_of(yardstick, run);
}

/* Where nothing tells how few samples a small cost has, it varies as it would with few. */
static double variance_assumed(const struct yardstick *yardstick, double old, double new)
{
	return pow(yardstick->assumed, 2) * (yardstick->design.counts == COUNTS_UNKNOWN
						     ? (old + new) * yardstick->design.whole
						     : old * old + new *new);
}

struct estimate noise_estimate(const struct yardstick *yardstick, const struct amount *series)
{
	const struct design design = yardstick->design;
	const struct spread spread = spread_of(yardstick, series, without_load);
	double old = spread.old.mean, new = spread.new.mean;
	double known = MAX(old, new) * new * yardstick->load_variance +
		       variance_assumed(yardstick, old, new);

	for (size_t run = 0; run < design_runs(design); run++) {
		double weight = load_of(yardstick, run) *
				(double)(run < design.old_runs ? design.old_runs : design.new_runs);

		known += noise_of_sampling(design, series[run]) / (weight * weight);
	}
	return compare_sides(yardstick, &spread, known);
}

struct estimate noise_estimate_exact(const struct yardstick *yardstick, const struct amount *series)
{
	struct yardstick exact = *yardstick;

	exact.design.counts = COUNTS_EXACT;
	return noise_estimate(&exact, series);
}

static double logarithm(const struct yardstick *yardstick, const struct amount *series, size_t run)
{
	(void)yardstick;
	return log((double)series[run].period);
}

struct estimate noise_estimate_ratio(const struct yardstick *yardstick, const struct amount *series)
{
	const struct spread spread = spread_of(yardstick, series, logarithm);

	return compare_sides(yardstick, &spread,
			     noise_of_ratio(yardstick->design, series) +
				     2 * pow(yardstick->assumed, 2));
}
