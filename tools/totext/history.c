#include "history.h"

#include "common/cost/facts.h"
#include "common/cost/via.h"
#include "common/report/notes.h"

/* Some 146 years. Below it, no sum of times overflows. */
#define TIME_MAX (UINT64_C(1) << 62)

int history_take(void *context, const struct row *row, const struct sample *sample,
		 const struct sample_refs *refs)
{
	struct history *history = context;
	struct spell spell = { refs->event, refs->stack, sample->amount };

	if (sample->time == NONE)
		return row_error(row, "--timeline needs each sample's time, and this stream is "
				      "folded or was recorded without times; leave out --fold");
	time_extent_add(&history->seen, sample_extent(history->profile, sample, refs->stack));
	spell.time.from = sample->time;
	spell.thread = threads_weigh(&history->threads, sample, refs);
	return sorter_add(&history->sorter, sample->time,
			  (struct str){ (const char *)&spell, sizeof(spell) }, 0);
}

static void drop_row(void *context, enum row_kind kind, const void *record)
{
	(void)context, (void)kind, (void)record;
}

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

int history_open(struct history *history)
{
	const struct profile *profile = history->profile;
	struct zoom zoom;

	if (check_drawable(profile) < 0)
		return -1;
	history->origin = time_origin(profile, &history->seen);
	history->span = (struct time_range){ history->seen.range.from - history->origin,
					     history->seen.range.to - history->origin };
	if (history->span.to > TIME_MAX)
		return msg_error("--timeline: the times of %s span over a century; they must be "
				 "nanoseconds of one clock",
				 profile->name);
	history->total = profile_total(profile, export_event(profile, "--timeline"));
	history->has_waits = event_has_waits(history->total->event);
	history->in_nanoseconds = event_is_duration(history->total->event);
	zoom_open(&zoom, profile);
	pools_put(&history->pools, &history->threads, &zoom, (struct row_sink){ drop_row });
	zoom_release(&zoom);
	return 0;
}

static int deliver(void *context, struct str record, uint64_t tag)
{
	const struct history *history = context;
	struct spell spell;
	uint64_t length;

	(void)tag;
	memcpy(&spell, record.at, sizeof(spell));
	if (spell.event != history->total->event)
		return 0;
	length = history->in_nanoseconds ? MIN(MAX(spell.amount.period, 1), TIME_MAX) : 1;
	spell.time.from -= history->origin;
	spell.time.to = spell.time.from + length;
	spell.pool = history->pools.of_thread[spell.thread];
	spell.state =
		history->has_waits ? stack_state(history->profile, spell.stack) : STATE_RUNNING;
	history->visit(history->context, &spell);
	return 0;
}

int history_play(struct history *history, void (*visit)(void *context, const struct spell *spell),
		 void *context)
{
	history->visit = visit;
	history->context = context;
	history->sorter.deliver = deliver;
	history->sorter.context = history;
	return sorter_finish(&history->sorter);
}

void history_release(struct history *history)
{
	sorter_release(&history->sorter);
	threads_release(&history->threads);
	pools_release(&history->pools);
}

uint64_t round_step(uint64_t least)
{
	uint64_t power = 1;

	while (power * 5 < least)
		power *= 10;
	return least <= power ? power : least <= 2 * power ? 2 * power : 5 * power;
}
