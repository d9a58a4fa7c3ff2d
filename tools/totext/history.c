#include "history.h"

#include "common/cost/facts.h"
#include "common/cost/via.h"
#include "common/report/notes.h"

/* Some 146 years. Below it, no sum of times overflows. */
#define TIME_MAX (UINT64_C(1) << 62)

static int check_drawable(const struct profile *profile)
{
	if (profile->diffall.len)
		return msg_error("--timeline: a diff holds no times; ask for each side apart");
	if (!profile->any_sample)
		return msg_error("--timeline: %s holds costs but no samples; give it the "
				 "recording, or a stream that has its sample rows",
				 profile->name);
	if (profile->runs.len > 1)
		return msg_error(
			"--timeline: %s holds %zu runs, each with its own time; give it one",
			profile->name, profile->runs.len);
	return 0;
}

int history_open(struct history *history, const struct timeline *timeline)
{
	const struct profile *profile = timeline->profile;
	struct zoom zoom;

	if (check_drawable(profile) < 0)
		return -1;
	*history = (struct history){ profile, &timeline->threads };
	history->origin = time_origin(profile, &timeline->extent);
	history->span = (struct time_range){ timeline->extent.range.from - history->origin,
					     timeline->extent.range.to - history->origin };
	if (history->span.to > TIME_MAX)
		return msg_error("--timeline: the times of %s span over a century; they must be "
				 "nanoseconds of one clock",
				 profile->name);
	history->total = profile_total(profile, export_event(profile, "--timeline"));
	history->has_waits = event_has_waits(history->total->event);
	history->in_nanoseconds = event_is_duration(history->total->event);
	zoom_open(&zoom, profile);
	pools_find(&history->pools, history->threads, &zoom);
	return 0;
}

struct spell history_spell(const struct history *history, const struct moment *moment)
{
	uint64_t from = moment->time - history->origin,
		 length =
			 history->in_nanoseconds ? MIN(MAX(moment->amount.period, 1), TIME_MAX) : 1;

	return (struct spell){ moment->stack,
			       moment->amount,
			       { from, from + length },
			       moment->thread,
			       history->pools.of_thread[moment->thread],
			       history->has_waits ? stack_state(history->profile, moment->stack)
						  : STATE_RUNNING };
}
