/* How much cost reached a line, and what kept the rest from it. */
#pragma once

#include "common/cost/profile.h"

/* True if the gap is cost that reached no line of text, and not merely no disassembly. */
static inline bool gap_hides_source(const struct gap *gap)
{
	return gap->stage != STAGE_ASMANNOT && !reason_has_line(gap->reason);
}
/* The event's period that reached a source line: one with text, if srcannot has run. */
uint64_t gaps_reached(const struct profile *profile, const struct total *total);

/* From this percentage, time that no sample covers puts the other figures in doubt. */
#define GAP_LARGE_MIN 5.0

/* Such a gap is among the notes, which every report shows early, and not in its table of gaps. */
bool gap_has_note(const struct profile *profile, const struct gap *gap);
/* The nanoseconds without samples that a selection by code left out, if they are many; or else 0.
 */
uint64_t gaps_unselected(const struct profile *profile);

/* Gaps with one cure are reported as one: the sources of libc are a hundred files. */
struct gap_group {
	const struct gap *largest;
	uint64_t period;   /* their self cost */
	uint64_t affected; /* the same, with their calls if the code is the user's */
	size_t count;
	bool hides_own;     /* the code is the user's */
	bool is_in_the_way; /* of what the user is looking at, so that a first screen lists it */
};

struct gap_groups {
	struct gap_group *at;
	size_t len, cap;
	struct table keys;
};

/* The event's gaps: those in the user's code, then the rest, each the costliest first. It
 * needs the byspot and byown rows. */
struct gap_groups gaps_group(const struct profile *profile, const struct event *event);
/* How much of the user's code cannot be shown, as a clause without a full stop; "" if none. */
const char *gaps_coverage(const struct profile *profile, const struct total *total);
