#include "common/cost/usage.h"

#include "common/cost/facts.h"

/* It stops short of NONE. */
static void add_time(uint64_t *sum, uint64_t more)
{
	*sum += MIN(more, NONE - 1 - *sum);
}

static void add_usage(struct usage *sum, const struct usage *more)
{
	sum->thread = more->thread;
	add_time(&sum->elapsed, more->elapsed);
	add_time(&sum->queued, MIN(more->queued, more->elapsed));
	add_time(&sum->user, more->user);
	add_time(&sum->system, more->system);
	sum->peak = MAX(sum->peak, more->peak);
}

struct usages usage_by_run(const struct profile *profile)
{
	struct usages runs = { 0 };
	/* Merged with a recording of a running program, the rows tell of only a part. */
	bool is_whole = !profile_meta(profile, "attached");

	vec_extend(&runs, MAX(profile->runs.len, 1));
	vec_each_ptr(usage, &profile->usages)
		add_usage(&runs.at[usage->thread->run ? usage->thread->run->key.index : 0], usage);
	vec_each(run, &runs)
		is_whole &= run->thread != NULL;
	if (!is_whole)
		vec_release(&runs);
	return runs;
}

struct usage usage_mean(const struct profile *profile)
{
	struct usages runs = usage_by_run(profile);
	struct usage sum = { 0 };
	uint64_t count = runs.len, peaks = 0;

	vec_each(run, &runs) {
		add_usage(&sum, run);
		add_time(&peaks, run->peak);
	}
	vec_release(&runs);
	if (!count)
		return (struct usage){ NULL, NONE, NONE, NONE, NONE, NONE };
	return (struct usage){ NULL,
			       sum.elapsed / count,
			       sum.queued / count,
			       sum.user / count,
			       sum.system / count,
			       peaks / count };
}
