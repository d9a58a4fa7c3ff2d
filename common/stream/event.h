/* What an event means. Code after the readers asks here, and never looks at a name or a unit. */
#pragma once

#include "common/stream/rows.h"

/*
 * The event that a name and a unit describe, for formats that say no more and for streams from
 * before events had a measure. `unit` may be NULL.
 */
struct event event_described(const char *name, const char *unit);
/* The event of --wall: all of each thread's time, with its waits told apart. */
struct event event_of_waits(void);
/* Whether they measure the same, however they were sampled, and in user code only or not. */
bool event_is_like(const struct event *event, const struct event *other);
/* NULL if the two can be added or compared; or else a clause on how they differ. */
const char *event_mismatch(const struct event *event, const struct event *other);

/*
 * Gives an event the meaning that its row does not state. `columns` are the row's, and `format` is
 * the value of the stream's meta row of that key, or NULL.
 */
void migrate_event(struct event *event, struct str columns, const char *format);
/* Takes what a meta row says of the event. */
void migrate_meta(struct event *event, const struct meta *meta);

/* Its periods are nanoseconds, so a sample has a length on a timeline. */
static inline bool event_is_duration(const struct event *event)
{
	return text_is(event->unit, "ns");
}

static inline bool event_is_size(const struct event *event)
{
	return text_is(event->unit, "bytes");
}

static inline bool event_is_cpu_time(const struct event *event)
{
	return event->measure == MEASURE_CPU && event_is_duration(event);
}

/* More of it makes a program slower, and not larger. */
static inline bool event_tells_speed(const struct event *event)
{
	return event->measure == MEASURE_CPU || event->measure == MEASURE_ELAPSED;
}

/* The critical path: a part of the event that has waits, and so with waits of its own. */
static inline bool event_is_path(const struct event *event)
{
	return event->rank == RANK_LEADS && event->measure == MEASURE_ELAPSED &&
	       event->waits != WAITS_APART;
}

static inline bool event_has_waits(const struct event *event)
{
	return event->waits == WAITS_APART;
}
