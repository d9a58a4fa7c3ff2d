/* What the two commands took, and the change in their elapsed time and resident size. Declared in
 * diff.h. */
#include <math.h>

#include "common/cost/facts.h"
#include "diff.h"

/* Elapsed time is a second way to fail a gate, so it adds only this much to the chance. */
#define CHANCE_OF_ELAPSED (CHANCE / 2)

/* Resident size moves by this much with the addresses that a run happens to get. */
#define RESIDENT_MARGIN_MIN (512 * 1024.0)

enum figure { ELAPSED, UNQUEUED, RESIDENT };

static struct estimate estimate_usage(const struct diff *diff, enum figure figure)
{
	const struct side *const sides[] = { &diff->old, &diff->new };
	struct design design = diff->steady.design;
	VEC(struct amount) series = { 0 };
	struct yardstick yardstick;

	design.counts = COUNTS_SAMPLED;
	design.is_of_sizes = figure == RESIDENT;
	yardstick = yardstick_of(design, CHANCE_OF_ELAPSED, ASSUMED_RUN_SPREAD);
	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		struct usages runs = usage_by_run(&sides[i]->profile);

		vec_each(run, &runs)
			vec_add(&series, (struct amount){ figure == RESIDENT ? run->peak
							  : figure == ELAPSED
								  ? run->elapsed
								  : run->elapsed - run->queued });
	}
	return noise_estimate_exact(&yardstick, series.at);
}

static int64_t whole_nanoseconds(double time)
{
	return llround(fmax(fmin(time, 0x1p62), -0x1p62));
}

/*
 * A busy machine adds to the time in the run queue, so that is taken off. But fewer threads on few
 * cores also queue less, and end no later. So only a change that shows both ways counts, and by
 * the smaller figure.
 */
static void judge(struct diff *diff, struct diffusage *row)
{
	const struct estimate plain = estimate_usage(diff, ELAPSED),
			      unqueued = estimate_usage(diff, UNQUEUED),
			      lesser =
				      fabs(plain.change) < fabs(unqueued.change) ? plain : unqueued;

	if (estimate_verdict(plain) == estimate_verdict(unqueued))
		row->verdict = estimate_verdict(plain);
	row->adjusted = whole_nanoseconds(lesser.change);
	row->margin = (uint64_t)whole_nanoseconds(lesser.margin);
	gate_see_elapsed(&diff->gate, row, plain, unqueued);
}

void compare_usage(struct diff *diff)
{
	const struct profile *old = &diff->old.profile, *new = &diff->new.profile;
	struct diffusage row = { usage_mean(old), usage_mean(new), .margin = NONE };
	bool are_known = row.old.elapsed != NONE && row.new.elapsed != NONE;
	struct estimate resident =
		are_known ? estimate_usage(diff, RESIDENT) : (struct estimate){ 0 };

	resident.margin = fmax(resident.margin, RESIDENT_MARGIN_MIN);
	gate_see_resident(&diff->gate, &row, are_known ? &resident : NULL);
	/* ptrace makes a program take longer, and nothing tells how long one with a heap's record
	 * queued. */
	if (are_known && !samplers_differ(old, new) && !diff->gate.heap &&
	    diff->by == BASIS_PERIOD && !profile_is_selection(old) && !profile_is_selection(new))
		judge(diff, &row);
	if (row.old.elapsed != NONE || row.new.elapsed != NONE)
		row_write(&diff->out, ROW_DIFFUSAGE, &row);
}
