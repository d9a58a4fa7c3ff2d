/* What every report must say about its figures, in words that all writers share. */
#pragma once

#include "common/cost/facts.h"

/* Interned sentences on lost samples, cut stacks and the like. The caller releases the list. */
struct strings notes_on_recording(const struct profile *profile);
/* Those, and that the figures are sums over runs, which a diff's are not. */
struct strings notes_gather(const struct profile *profile);
/* For a writer that works from the samples alone: warns if the cost rows held more, from arcs. */
void warn_if_calls_are_lost(const struct profile *profile);
/* What to say once where instructions are shown; NULL if every event blames the very one. */
const char *notes_skid(const struct profile *profile);
/* periodagg's options, each after a space. */
const char *notes_selection(const struct profile *profile);
/*
 * The event for a format that holds one: that which says it leads. Failing that, it is the measure
 * of time, or else any event, with the most samples, and there is a warning.
 */
const struct event *export_event(const struct profile *profile, const char *format);
