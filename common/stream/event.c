#include "common/stream/event.h"

#include "common/stream/eventname.h"
#include "common/stream/schema.h"

static enum measure measure_of(const struct event *event)
{
	struct str name = str_of(event->name);

	if (event_is_size(event) || str_ends(name, "_objects") || str_is(name, "objects"))
		return MEASURE_MEMORY;
	if (eventname_is_clock(event->name) || eventname_counts_work(event->name) ||
	    str_is(name, "cpu") || str_is(name, "samples") || str_is(name, "sample"))
		return MEASURE_CPU;
	return event_is_duration(event) || str_is(name, WALL_NAME) ? MEASURE_ELAPSED
								   : MEASURE_COUNT;
}

struct event event_described(const char *name, const char *unit)
{
	struct event event = { .name = intern_text(name), intern_text(unit), NONE };

	event.measure = measure_of(&event);
	return event;
}

struct event event_of_waits(void)
{
	struct event event = event_described(WALL_NAME, "ns");

	event.waits = WAITS_APART;
	event.rank = RANK_LEADS;
	return event;
}

bool event_is_like(const struct event *event, const struct event *other)
{
	return eventname_measured(event->name) == eventname_measured(other->name);
}

const char *event_mismatch(const struct event *event, const struct event *other)
{
	if (event->unit && other->unit && event->unit != other->unit)
		return intern_printf("its unit is %s in one and %s in the other", event->unit,
				     other->unit);
	if (event->unit && other->unit && event->measure != other->measure)
		return intern_printf("its measure is %s in one and %s in the other",
				     measure_words[event->measure], measure_words[other->measure]);
	if (event->waits != other->waits)
		return "only one of them tells its waits apart";
	return NULL;
}
