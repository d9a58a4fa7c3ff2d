#include "fairness.h"

#include "holders.h"

/*
 * Holding costs time, so it ends when this many stops in a row were in no system call. The one that
 * starts it again may have been caught, which gives calls too much by one sample in as many.
 */
enum { STOPS_HELD = 128 };
/* About this many of the last holds tell whether the scheduler lets holders push threads aside. */
enum { TRUST_MAX = 8 };

static struct {
	unsigned stops_left;
	int trust;
} holding;

void fairness_tick(struct fairness *fairness, struct thread_files *files, uint64_t due,
		   uint64_t time)
{
	fairness->due = due;
	fairness->looked_at = time;
	fairness->was_to_be_held = holding.stops_left && holders_want(procfs_cpu(files));
}

struct switches fairness_switches(struct fairness *fairness, struct thread_files *files,
				  uint64_t stops)
{
	const struct switches before = fairness->switches;
	struct switches now = procfs_switches(files);

	now.blocked -= MIN(now.blocked, stops);
	fairness->switches = now;
	return (struct switches){ now.blocked - MIN(now.blocked, before.blocked),
				  now.pushed - MIN(now.pushed, before.pushed) };
}

/* A tick is late if we had to wait for a CPU ourselves. */
static bool was_on_time(const struct fairness *fairness)
{
	return fairness->looked_at <= fairness->due + LATE_NS;
}

/*
 * A thread that waits for a CPU counts as running. It stops where it was woken or made way for
 * another, which is not where its time went; unless it made way for us, at a time of our choosing.
 */
static bool made_way(const struct fairness *fairness, struct stop stop)
{
	return stop.queued_since + EARLY_NS >= fairness->due && was_on_time(fairness);
}

/*
 * A thread that its holder has missed runs on, perhaps into a call. That says nothing against one
 * that was in a long call all along; and where holders mostly miss, there is no better to be had.
 */
static bool has_slipped(const struct fairness *fairness, struct stop stop)
{
	const bool was_in_long_call = !stop.has_queued && was_on_time(fairness) &&
				      stop.queued_since > fairness->looked_at + LATE_NS;

	if (!fairness->was_to_be_held || was_in_long_call)
		return false;
	holding.trust += stop.has_queued ? 1 : -1;
	holding.trust = MAX(MIN(holding.trust, TRUST_MAX), -TRUST_MAX);
	return !stop.has_queued && holding.trust > 0;
}

enum stop_verdict fairness_judge(struct fairness *fairness, struct thread_files *files,
				 uint64_t stops, struct stop stop)
{
	struct switches switches = { 0 };

	if (stop.is_in_call)
		holding.stops_left = STOPS_HELD;
	/* Also outside calls, so that the next count begins here. */
	if (holding.stops_left)
		switches = fairness_switches(fairness, files, stops);
	if (holding.stops_left && !--holding.stops_left)
		holders_dismiss();
	if (stop.is_in_call && stop.has_queued && switches.blocked && !switches.pushed)
		return STOP_WOKEN;
	if (has_slipped(fairness, stop) || (stop.has_queued && !made_way(fairness, stop)))
		return STOP_BIASED;
	return STOP_FAIR;
}
