/*
 * Whether a change is more than noise. Sampling noise is known from the counts; what runs vary by
 * beyond that is measured from the repeats, or assumed where there are none.
 */
#pragma once

#include "common/stream/event.h"

/* How often noise may pass for a change in the whole. */
#define CHANCE 0.05
/* In percent: between whole runs, and between one line and the others. */
enum { ASSUMED_RUN_SPREAD = 10, ASSUMED_LINE_SPREAD = 5 };
/* Either of those for sizes, which the machine's load does not change. */
enum { ASSUMED_SIZE_SPREAD = 1 };

/* A series is an array of one cost in each run: the old side's, and then the new side's. */
struct design {
	size_t old_runs, new_runs;
	enum counting counts;   /* exact if both sides' are, and unknown if either's is */
	bool is_paired;         /* each old run was made beside the new run of the same number */
	double share_of_chance; /* what this look at the runs may spend of it; 1 if it is the only
				   one */
	double whole;           /* the mean total of a run */
	bool is_of_sizes;       /* of memory, with known counts */
};

/* A way to compare series. */
struct yardstick {
	struct design design;
	const double
		*loads; /* by run: how slow the machine was; NULL to take the runs as they are */
	double load_variance; /* the sampling noise of the two sides' ratio of loads, squared */
	double assumed;       /* the spread with one run a side, as a fraction */
	double known_errors, measured_errors; /* how many of each kind a change must pass */
};

/* In periods a run. */
struct estimate {
	double change, margin;
};

/* The spread to assume in place of `usual`, in percent. */
static inline unsigned design_spread(struct design design, unsigned usual)
{
	return design.counts == COUNTS_EXACT ? 0 : design.is_of_sizes ? ASSUMED_SIZE_SPREAD : usual;
}

/* `chance` is how often noise may pass for a change. */
struct yardstick yardstick_of(struct design design, double chance, unsigned assumed_percent);
struct estimate noise_estimate(const struct yardstick *yardstick, const struct amount *series);
/* The same for a series that was measured and not sampled. Its runs vary all the same. */
struct estimate noise_estimate_exact(const struct yardstick *yardstick,
				     const struct amount *series);
/* The same for the logarithm of the ratio of the two sides. No run may be 0. */
struct estimate noise_estimate_ratio(const struct yardstick *yardstick,
				     const struct amount *series);
/*
 * For runs that are added until the verdict is clear, and looked at whenever their number has
 * doubled: the share of the chance of a false alarm for the look at that many. The shares sum to 1.
 */
double share_of_look(size_t runs);
/* The sampling noise of a sum of periods, squared. */
double noise_of_sampling(struct design design, struct amount amount);
/* The same for the ratio of the two sides, as a fraction of it. */
double noise_of_ratio(struct design design, const struct amount *series);
/* The sum of a side's runs. */
struct amount series_sum(struct design design, const struct amount *series, bool new);

static inline size_t design_runs(struct design design)
{
	return design.old_runs + design.new_runs;
}

/* Whether a change that is corrected for load is one that the measurement has the sign of. */
static inline bool estimate_is_borne_out(struct estimate corrected, struct estimate measured)
{
	return corrected.change * measured.change > 0;
}

static inline enum verdict estimate_verdict(struct estimate estimate)
{
	/* A period is a whole number; less is an error of rounding. */
	double least = estimate.margin + 0.5;

	return estimate.change > least    ? VERDICT_GREW
	       : -estimate.change > least ? VERDICT_SHRANK
					  : VERDICT_NOISE;
}
