/* What the two commands took, and the change in their elapsed time. Declared in diff.h. */
#include <math.h>

#include "common/cost/facts.h"
#include "diff.h"

/* Elapsed time is a second way to fail a gate, so it adds only this much to the chance. */
#define CHANCE_OF_ELAPSED (CHANCE / 2)

static struct estimate estimate_elapsed(const struct diff *diff, bool with_queue)
{
	const struct yardstick yardstick =
		yardstick_of(diff->steady.design, CHANCE_OF_ELAPSED, ASSUMED_RUN_SPREAD);
	const struct side *const sides[] = { &diff->old, &diff->new };
	VEC(struct amount) series = { 0 };

	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		struct usages runs = usage_by_run(&sides[i]->profile);

		vec_each(run, &runs)
			vec_add(&series,
				(struct amount){ run->elapsed - (with_queue ? 0 : run->queued) });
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
	const struct estimate plain = estimate_elapsed(diff, true),
			      unqueued = estimate_elapsed(diff, false),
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

	/* ptrace makes a program take longer. */
	if (row.old.elapsed != NONE && row.new.elapsed != NONE && !samplers_differ(old, new) &&
	    diff->by == BASIS_PERIOD && !profile_is_selection(old) && !profile_is_selection(new))
		judge(diff, &row);
	if (row.old.elapsed != NONE || row.new.elapsed != NONE)
		row_write(&diff->out, ROW_DIFFUSAGE, &row);
}
