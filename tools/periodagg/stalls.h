/* The stall rows: the single waits, and the bursts of work between waits, that stand out. */
#pragma once

#include "causes.h"

/* A sample of the event that tells its waits apart. They come by the million, so it is small. */
struct stall_piece {
	uint64_t time, period;  /* they are sorted by the first */
	uint32_t stack, thread; /* indexes */
	uint32_t cause;         /* an index + 1, or 0 */
	bool goes_on;           /* with the wait before it */
};

/* One thread's, under all its names. */
NAMED_VEC(stall_track, struct stall_piece);

/* Zeroed, it is empty. */
struct stalls {
	GROUPS(struct stall_track) tracks;
	bool lacks_times;
};

void stalls_take(struct stalls *stalls, const struct sample *sample, const struct sample_refs *refs,
		 uint32_t thread);
/* Returns 0, or -1 after saying why the stream cannot show stalls. */
int stalls_check(const struct stalls *stalls, const struct profile *profile);
/* `origin` is what --time counts from. */
void stalls_put(struct stalls *stalls, const struct threads *threads, const struct pools *pools,
		const struct zoom *zoom, uint64_t origin, struct row_sink sink);
