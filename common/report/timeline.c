#include "common/report/timeline.h"

#include "common/cost/time_range.h"

/* A thread whose next sample is this many periods away has slept. */
enum { SLEPT_AFTER = 3, LONE_SAMPLE_NS = 1000000 };

/* Two hosts or runs can have a thread of the same ids, whose slices must not mix. */
static struct track *new_track(struct timeline *timeline, const struct sampled_thread *thread)
{
	struct track *track = allocate(1, sizeof(*track));
	uint32_t index = (uint32_t)timeline->tracks.len - 1;

	*track = (struct track){ index, thread->pid != NONE ? thread->pid : 0,
				 thread->tid != NONE ? thread->tid : index, thread->pid != NONE,
				 thread->tid != NONE };
	for (uint32_t ids = timeline->used_ids.count;
	     numbering_intern(&timeline->used_ids, track->pid << 32 ^ track->tid) < ids;)
		track->tid += UINT64_C(1) << 24;
	return track;
}

static void add_thread(struct timeline *timeline, const struct sampled_thread *thread)
{
	const struct thread *row = thread->row;
	struct track **track =
		group_of(&timeline->tracks,
			 KEY(row ? row->host : NULL, row ? row->run : NULL, thread->pid,
			     thread->tid, thread->tid == NONE ? row : NULL),
			 NULL);

	*track = *track ? *track : new_track(timeline, thread);
	(*track)->name = row && row->name ? row->name : (*track)->name;
	vec_add(&timeline->of_thread, *track);
}

static void note_interval(struct timeline *timeline, const struct moment *moment)
{
	uint32_t event = moment->event->key.index;
	struct track_samples *samples =
		group_of(&timeline->samples, KEY(event, timeline->of_thread.at[moment->thread]), 0);

	vec_extend(&timeline->intervals, event + 1);
	if (samples->count && moment->time > samples->last_time) {
		uint64_t interval = moment->time - samples->last_time;
		int size = 63 - __builtin_clzll(interval);

		timeline->intervals.at[event].count[size]++;
		timeline->intervals.at[event].sum[size] += interval;
	}
	*samples = (struct track_samples){ samples->count + moment->amount.count, moment->time };
}

int timeline_take(void *context, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs)
{
	struct timeline *timeline = context;
	const struct moment moment = { refs->event, refs->stack, sample->amount, sample->time,
				       threads_weigh(&timeline->threads, sample, refs) };

	if (sample->time == NONE && timeline->format)
		return row_error(
			row,
			"%s needs each sample's time, and this stream is folded or was "
			"recorded without times; leave out --fold, or pick a format such as pprof",
			timeline->format);
	if (moment.thread == timeline->of_thread.len)
		add_thread(timeline, vec_last(&timeline->threads.all));
	if (sample->time == NONE)
		timeline->lacks_times = true;
	else
		time_extent_add(&timeline->extent,
				sample_extent(timeline->profile, sample, refs->stack));
	note_interval(timeline, &moment);
	return sorter_add(&timeline->sorter, moment.time,
			  (struct str){ (const char *)&moment, offsetof(struct moment, is_wait) },
			  0);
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
	memcpy(&moment, record.at, record.len);
	if (timeline->event && moment.event != timeline->event)
		return 0;
	moment.track = timeline->of_thread.at[moment.thread];
	moment.is_wait = stack_is_wait(timeline->profile, moment.stack);
	return timeline->visit(timeline->context, &moment);
}

int timeline_play(struct timeline *timeline, const struct event *event,
		  int (*visit)(void *context, const struct moment *moment), void *context)
{
	int rc;

	timeline->event = event;
	if (event && event->key.index < timeline->intervals.len)
		timeline->typical_interval =
			typical_interval(&timeline->intervals.at[event->key.index]);
	timeline->exact = text_is(profile_meta(timeline->profile, "timing"), "exact");
	timeline->visit = visit;
	timeline->context = context;
	timeline->sorter.deliver = deliver;
	timeline->sorter.context = timeline;
	rc = sorter_finish(&timeline->sorter);
	sorter_release(&timeline->sorter);
	return rc;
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
	const struct track_samples *samples =
		group_find(&timeline->samples, KEY(event->key.index, track));

	return samples ? samples->count : 0;
}

uint64_t round_step(uint64_t least)
{
	uint64_t power = 1;

	while (power * 5 < least)
		power *= 10;
	return least <= power ? power : least <= 2 * power ? 2 * power : 5 * power;
}
