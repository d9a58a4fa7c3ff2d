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

/* Gaps with one cure are reported as one: the sources of libc are a hundred files. */
struct gap_group {
	const struct gap *largest;
	uint64_t period; /* their self cost */
	size_t count;
};

struct gap_groups {
	struct gap_group *at;
	size_t len, cap;
};

/* The event's gaps that have self cost, the costliest first. The caller releases the list. */
struct gap_groups gaps_group(const struct profile *profile, const struct event *event);
