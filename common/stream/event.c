#include "common/stream/event.h"

#include "common/base/msg.h"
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

enum { COLUMNS_BEFORE_MEASURE = 3 };

/* An event row once ended before its measure, and a user could put columns of their own there. */
static void keep_users_columns(struct event *event, struct str columns)
{
	msg_warn("the event %s has '%s' for its measure, so that and what follows are taken for "
		 "columns "
		 "of your own; if not, write cpu, elapsed, memory or count",
		 event->name, word_text(measure_words, event->measure));
	for (size_t i = 0; i < COLUMNS_BEFORE_MEASURE; i++)
		str_cut(&columns, '\t');
	*event = (struct event){ event->key, event->name, event->unit, event->interval,
				 .extra = intern_printf("\t%s", intern(columns)) };
}

void migrate_event(struct event *event, struct str columns, const char *format)
{
	bool is_imported = text_is(format, "pprof") || text_is(format, "callgrind");
	struct event meant;

	if (word_is_foreign(event->measure))
		keep_users_columns(event, columns);
	if (event->measure)
		return;
	/* Another profiler's "wall" does not tell its waits apart. */
	meant = text_is(event->name, WALL_NAME) && !is_imported
			? event_of_waits()
			: event_described(event->name, event->unit);
	event->measure = meant.measure;
	event->waits = event->waits ? event->waits : meant.waits;
	event->rank = event->rank ? event->rank : meant.rank;
}

void migrate_meta(struct event *event, const struct meta *meta)
{
	if (event->name == meta->value && !event->counts && text_is(meta->key, "counted"))
		event->counts = COUNTS_EXACT;
}
