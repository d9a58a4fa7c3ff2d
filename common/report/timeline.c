#include "common/report/timeline.h"

#include "common/cost/time_range.h"

/* A thread whose next sample is this many periods away has slept. */
enum { SLEPT_AFTER = 3, LONE_SAMPLE_NS = 1000000 };

static struct track *track_of(struct timeline *timeline, const struct sample *sample,
			      const struct thread *thread)
{
	bool has_tid = sample->tid != NONE;
	const uint64_t key[] = { thread ? (uintptr_t)thread->host : 0, sample->pid, sample->tid,
				 has_tid ? 0 : (uintptr_t)thread,
				 thread ? (uintptr_t)thread->run : 0 };
	uint32_t index = table_intern(&timeline->track_keys, key, sizeof(key));

	if (index == timeline->tracks.len) {
		struct track *track = allocate(1, sizeof(*track));
		uint64_t pid = sample->pid != NONE ? sample->pid : 0;

		*track = (struct track){ index, pid, has_tid ? sample->tid : index,
					 sample->pid != NONE, has_tid };
		/* Two hosts or runs can have a thread of the same ids, whose slices must not mix.
		 */
		for (uint32_t ids = timeline->used_ids.count;
		     numbering_intern(&timeline->used_ids, track->pid << 32 ^ track->tid) < ids;)
			track->tid += UINT64_C(1) << 24;
		vec_add(&timeline->tracks, track);
	}
	if (thread && thread->name)
		timeline->tracks.at[index]->name = thread->name;
	return timeline->tracks.at[index];
}

static void note_interval(struct timeline *timeline, const struct moment *moment)
{
	uint32_t event = moment->event->key.index,
		 index = numbering_intern(&timeline->tally_keys,
					  pair_key(event, moment->track->index));
	struct tally_of_track *tally;

	vec_extend(&timeline->tallies, index + 1);
	vec_extend(&timeline->intervals, event + 1);
	tally = &timeline->tallies.at[index];
	if (tally->count && moment->time > tally->last_time) {
		uint64_t interval = moment->time - tally->last_time;
		int size = 63 - __builtin_clzll(interval);

		timeline->intervals.at[event].count[size]++;
		timeline->intervals.at[event].sum[size] += interval;
	}
	*tally = (struct tally_of_track){ tally->count + moment->amount.count, moment->time };
}

int timeline_take(void *context, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs)
{
	struct timeline *timeline = context;
	struct moment moment = { refs->event,    refs->stack,  NULL,
				 sample->amount, sample->time, sample->cpu };

	if (sample->time == NONE)
		return row_error(row,
				 "%s needs each sample's time, and this stream is folded or was "
				 "recorded without times; leave out addrcollect --fold, or pick a "
				 "format such as pprof",
				 timeline->format);
	moment.track = track_of(timeline, sample, refs->thread);
	note_interval(timeline, &moment);
	return sorter_add(&timeline->sorter, moment.time,
			  (struct str){ (const char *)&moment, sizeof(moment) }, 0);
}

/* About the median. */
static uint64_t typical_interval(const struct intervals *intervals)
{
	uint64_t all = 0, passed = 0;

	for (int size = 0; size < INTERVAL_SIZES; size++)
		all += intervals->count[size];
	for (int size = 0; size < INTERVAL_SIZES; size++)
		if ((passed += intervals->count[size]) > all / 2)
			return intervals->sum[size] / intervals->count[size];
	return LONE_SAMPLE_NS;
}

static int deliver(void *context, struct str record, uint64_t tag)
{
	const struct timeline *timeline = context;
	struct moment moment;

	(void)tag;
	memcpy(&moment, record.at, sizeof(moment));
	if (moment.event != timeline->event)
		return 0;
	moment.is_wait = stack_is_wait(timeline->profile, moment.stack);
	return timeline->visit(timeline->context, &moment);
}

int timeline_play(struct timeline *timeline, const struct profile *profile,
		  const struct event *event,
		  int (*visit)(void *context, const struct moment *moment), void *context)
{
	vec_extend(&timeline->intervals, event->key.index + 1);
	timeline->event = event;
	timeline->profile = profile;
	timeline->typical_interval = typical_interval(&timeline->intervals.at[event->key.index]);
	timeline->exact = text_is(profile_meta(profile, "timing"), "exact");
	timeline->visit = visit;
	timeline->context = context;
	timeline->sorter.deliver = deliver;
	timeline->sorter.context = timeline;
	return sorter_finish(&timeline->sorter);
}

uint64_t timeline_end(const struct timeline *timeline, const struct moment *moment, uint64_t next)
{
	uint64_t length = event_is_duration(moment->event) ? moment->amount.period
							   : timeline->typical_interval;
	uint64_t room = next - moment->time;

	/* A wait was measured, not sampled, so it is never stretched. */
	if (next != NONE && !timeline->exact && !moment->is_wait && room / SLEPT_AFTER < length)
		return next;
	return moment->time + MIN(length, room);
}

bool timeline_joins(const struct timeline *timeline, const struct moment *moment,
		    const struct moment *next)
{
	uint64_t gap = next->time - timeline_end(timeline, moment, next->time);

	/* A thread that wakes runs for a while before it is sampled, or waits again. */
	return !gap || (moment->is_wait &&
			gap / SLEPT_AFTER < (next->is_wait ? LONE_SAMPLE_NS : next->amount.period));
}

uint64_t timeline_count(const struct timeline *timeline, const struct event *event,
			const struct track *track)
{
	uint32_t index =
		numbering_find(&timeline->tally_keys, pair_key(event->key.index, track->index));

	return index == NO_INDEX ? 0 : timeline->tallies.at[index].count;
}

void timeline_release(struct timeline *timeline)
{
	sorter_release(&timeline->sorter);
	vec_each_ptr(track, &timeline->tracks)
		dispose(track);
	vec_release(&timeline->tracks);
	vec_release(&timeline->tallies);
	vec_release(&timeline->intervals);
	table_release(&timeline->track_keys);
	numbering_release(&timeline->tally_keys);
	numbering_release(&timeline->used_ids);
}
