/* Follows a wait from waker to waker, at one moment, to the thread that waited for no other. */
#pragma once

#include "threads.h"

/* Zeroed but for `threads`, it is ready. */
struct chains {
	const struct threads *threads;
	VEC(uint32_t) first_of_track;   /* the number of its first span among all */
	VEC(uint32_t) shortcut_of_span; /* by that number: an index + 1, or 0 */
	VEC(struct shortcut) shortcuts;
	VEC(struct place) pending;
};

struct chain_end {
	const struct span *span; /* NULL if the chain breaks */
	uint64_t until;          /* the chain stays the same up to this time */
	bool is_first;           /* the span is the one that was asked about */
};

struct chain_end chain_follow(struct chains *chains, const struct track *track, uint64_t time);
