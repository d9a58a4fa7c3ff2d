#include "common/cost/migrate.h"

#include "common/base/msg.h"
#include "common/stream/schema.h"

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
