/* Brings an older stream's rows up to date as they are loaded, so that no other code has to. */
#pragma once

#include "common/stream/event.h"

/*
 * Gives an event the meaning that its row does not state. `columns` are the row's, and `format` is
 * the value of the stream's meta row of that key, or NULL.
 */
void migrate_event(struct event *event, struct str columns, const char *format);
/* Takes what a meta row says of the event. */
void migrate_meta(struct event *event, const struct meta *meta);
