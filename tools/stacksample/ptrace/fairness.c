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

enum { CROWD_STOPS = 32, CALL_NUMBERS = 512 };

/* See was_woken. */
static struct {
	double share; /* of recent stops, those before which some other thread had pushed in */
	double unseen_wakes[CALL_NUMBERS];
} crowd;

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
	const bool was_in_long_call = !stop.slices && was_on_time(fairness) &&
				      stop.queued_since > fairness->looked_at + LATE_NS;

	if (!fairness->was_to_be_held || was_in_long_call)
		return false;
	holding.trust += stop.slices ? 1 : -1;
	holding.trust = MAX(MIN(holding.trust, TRUST_MAX), -TRUST_MAX);
	return !stop.slices && holding.trust > 0;
}

/* At a stop outside any call, where one push was ours. */
static void see_crowd(struct switches switches)
{
	crowd.share += ((switches.pushed > 1) - crowd.share) / CROWD_STOPS;
}

/*
 * A thread has blocked since its last stop, and has queued in a call since the tick. If nothing has
 * pushed it aside, it was certainly woken in that call. Otherwise the kernel does not say what came
 * last: our push, or the sleep after some other thread's. But for each certain wake there are so
 * many of those as the odds of another's push, and that many stops in the same call are refused.
 */
static bool was_woken(struct switches switches, uint64_t call)
{
	double *unseen = &crowd.unseen_wakes[call % COUNT_OF(crowd.unseen_wakes)];

	if (!switches.pushed) {
		*unseen += crowd.share / MAX(1 - crowd.share, 1.0 / CROWD_STOPS);
		*unseen = MIN(*unseen, CROWD_STOPS);
		return true;
	}
	if (*unseen <= 0)
		return false;
	*unseen -= 1;
	return true;
}

enum stop_verdict fairness_judge(struct fairness *fairness, struct thread_files *files,
				 uint64_t stops, struct stop stop)
{
	struct switches switches = { 0 };

	if (stop.call != NONE)
		holding.stops_left = STOPS_HELD;
	/* Also outside calls, so that the next count begins here. */
	if (holding.stops_left)
		switches = fairness_switches(fairness, files, stops);
	if (holding.stops_left && !--holding.stops_left)
		holders_dismiss();
	if (stop.call == NONE && stop.slices && switches.blocked)
		see_crowd(switches);
	if (stop.call != NONE && stop.slices && switches.blocked &&
	    (!made_way(fairness, stop) || was_woken(switches, stop.call)))
		return STOP_WOKEN;
	if (has_slipped(fairness, stop) || (stop.slices && !made_way(fairness, stop)))
		return STOP_BIASED;
	return STOP_FAIR;
}
