/* What every report must say about its figures, in words that all writers share. */
#pragma once

#include "common/report/thresholds.h"

#include "common/cost/facts.h"

/* Interned sentences on lost samples, cut stacks and the like, if they matter to people. */
struct strings notes_on_recording(const struct profile *profile);
/*
 * Those, and what does not carry over to a diff, each once. `least` is WARNED_MIN for people, or 0
 * for programs, which get the notes that move no figure too.
 */
struct strings notes_gather(const struct profile *profile, double least);
/* The one among those that says how rough few samples are; or NULL. */
const char *notes_roughness(const struct profile *profile);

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
