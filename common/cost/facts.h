/*
 * Look-ups in a loaded profile: its meta rows, an event's rows, a source file, and the time and
 * memory that the recorded command took.
 */
#pragma once

#include "common/cost/profile.h"

/* The values of all meta rows with that key; any may be NULL. The profile owns the list. */
struct strings profile_metas(const struct profile *profile, const char *key);
/* The value of the first meta row with that key, or NULL. */
const char *profile_meta(const struct profile *profile, const char *key);
/* The sum of the meta rows with that key. */
uint64_t profile_meta_count(const struct profile *profile, const char *key);
/* The event's cost rows and later ones, by kind. The lists are empty if the event is NULL. */
const struct event_rows *profile_rows(const struct profile *profile, const struct event *event);
/* The event's total row, or NULL. */
const struct total *profile_total(const struct profile *profile, const struct event *event);
/* What srcannot found for a source file, or NULL. */
const struct file *profile_file(const struct profile *profile, const char *file);
/* The text that the stream itself carries for a source file, or NULL. */
const char *profile_embedded(const struct profile *profile, const char *file);
/* True for a script whose file has changed since it ran. */
bool dso_was_edited(const struct profile *profile, const struct dso *dso);
/* Whether a meta row with that key has that value, which is interned. */
bool profile_has_meta(const struct profile *profile, const char *key, const char *value);
/* False for a format that cannot hold any, such as callgrind's. */
bool profile_can_have_stacks(const struct profile *profile);
/* The total of the event that tells its waits apart, or NULL. */
const struct total *profile_wall(const struct profile *profile);
/* The first event that is time on a CPU, or NULL. The running part of wall is made of its samples.
 */
const struct event *profile_clock(const struct profile *profile);
/* Whether stacksample recorded it. Its samples and gaps then sum to the kernel's own CPU time. */
bool profile_is_accounted(const struct profile *profile);
/* Whether the event's cost in the kernel is in no figure. */
bool profile_lacks_kernel(const struct profile *profile, const struct event *event);
/* Whether it is the one frame of CPU time that no sample covers. This needs no loc rows. */
bool stack_is_unsampled(const struct profile *profile, const struct stack *stack);
/* Widens the lines of a definition, at first zeroed, by those of one of its members. */
void extent_join(struct extent *whole, const struct extent *member);

NAMED_VEC(usages, struct usage);

/* What the recorded command took in each run; an empty list unless every run has usage rows. */
struct usages usage_by_run(const struct profile *profile);
/* The mean of the runs. Every figure is NONE if usage_by_run gives none. */
struct usage usage_mean(const struct profile *profile);
