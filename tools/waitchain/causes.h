/* Cuts each blocked sample into pieces, by what stood at the end of its chain of wakers. */
#pragma once

#include "chain.h"

struct piece {
	uint64_t length;
	struct cause cause;
	bool is_known;
};

/* Zeroed but for the first two, it is ready. */
struct causes {
	struct out *out;
	struct chains chains;
	struct table written;      /* the cause rows */
	GROUPS(uint32_t) glimpses; /* see running_stack */
	VEC(struct piece) pieces;
	uint64_t granted, spent; /* how many chains may be followed, and have been */
	uint64_t random;
};

/* Writes a sample of the event with waits; the `visit` of profile_replay. */
int causes_write(void *causes, const struct row *row, const struct sample *sample,
		 const struct sample_refs *refs);
