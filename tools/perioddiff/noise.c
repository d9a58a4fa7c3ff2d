#include "noise.h"

#include <math.h>

#include "quantile.h"

/* One side's runs, as they come by. */
struct moments {
	double count, mean, squares; /* the last is the sum of squared distances from the mean */
};

static void moments_add(struct moments *moments, double value)
{
	double step = value - moments->mean;

	moments->mean += step / ++moments->count;
	moments->squares += step * (value - moments->mean);
}

struct yardstick yardstick_of(struct design design, double chance, double assumed_percent)
{
	size_t freedom = design_runs(design) - 2;

	return (struct yardstick){
		design, .assumed = freedom || design.is_exact ? 0 : assumed_percent / 100,
		.known_errors = quantile(chance, 0), .measured_errors = quantile(chance, freedom)
	};
}

/* The rest of a JavaScript sample counts as none, but is as much a matter of chance as one. */
double noise_of_sampling(struct design design, struct amount amount)
{
	if (design.is_exact)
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
	if (design.is_exact)
		return 0;
	return 1 / (double)MAX(series_sum(design, series, false).count, 1) +
	       1 / (double)MAX(series_sum(design, series, true).count, 1);
}

/* Few runs tell the spread poorly, so the part that only they show gets a wider berth. */
static struct estimate compare_sides(const struct yardstick *yardstick, const struct moments *sides,
				     double known)
{
	double freedom = sides[0].count + sides[1].count - 2;
	double seen = freedom ? (sides[0].squares + sides[1].squares) / freedom *
					(1 / sides[0].count + 1 / sides[1].count)
			      : 0;

	return (struct estimate){ sides[1].mean - sides[0].mean,
				  hypot(yardstick->known_errors * sqrt(known),
					yardstick->measured_errors * sqrt(fmax(seen - known, 0))) };
}

struct estimate noise_estimate(const struct yardstick *yardstick, const struct amount *series)
{
	const struct design design = yardstick->design;
	struct moments sides[2] = { 0 };
	double known = 0;

	for (size_t run = 0; run < design_runs(design); run++) {
		bool new = run >= design.old_runs;
		double load = yardstick->loads ? yardstick->loads[run] : 1,
		       weight = load * (double)(new ? design.new_runs : design.old_runs);

		moments_add(&sides[new], (double)series[run].period / load);
		known += noise_of_sampling(design, series[run]) / (weight * weight);
	}
	known += sides[0].mean * sides[1].mean * yardstick->load_variance +
		 pow(yardstick->assumed * hypot(sides[0].mean, sides[1].mean), 2);
	return compare_sides(yardstick, sides, known);
}

struct estimate noise_estimate_ratio(const struct yardstick *yardstick, const struct amount *series)
{
	struct moments sides[2] = { 0 };

	for (size_t run = 0; run < design_runs(yardstick->design); run++)
		moments_add(&sides[run >= yardstick->design.old_runs],
			    log((double)series[run].period));
	return compare_sides(yardstick, sides,
			     noise_of_ratio(yardstick->design, series) +
				     2 * pow(yardstick->assumed, 2));
}
