/* What every report must say about its figures, in words that all writers share. */
#pragma once

#include "common/cost/profile.h"

/* Sentences (names) on lost samples, cut stacks and the like. The caller releases the list. */
struct strings notes_gather(const struct profile *profile);
/* periodagg's options, each after a space. */
const char *notes_selection(const struct profile *profile);
/* True if the gap is cost that reached no line of text, and not merely no disassembly. */
static inline bool gap_hides_source(const struct gap *gap)
{
	return gap->stage != STAGE_ASMANNOT;
}
/* The event's period that reached a source line: one with text, if srcannot has run. */
uint64_t notes_reached(const struct profile *profile, const struct total *total);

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

/* The event's gaps that have self cost, the dearest first. The caller releases the list. */
struct gap_groups notes_group_gaps(const struct profile *profile, const struct event *event);
/* What a diff on this basis assumes. */
const char *notes_basis(enum basis by);
/* Why a file may not be the one that was compiled, or NULL. */
const char *file_doubt(enum file_state state);
/* A reason in a few plain words. */
const char *reason_phrase(enum reason reason);

static inline double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}
