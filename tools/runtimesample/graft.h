/*
 * Joins two recordings of one run. The native samples say when each thread used a CPU, and sum to
 * the kernel's account; the runtime's sampler says where in the program the thread then was.
 */
#pragma once

#include "common/base/group.h"
#include "common/cost/profile.h"
#include "session.h"

/* A sample of the runtime's sampler. */
struct sighting {
	uint64_t time;
	struct amount amount;
	struct str frames; /* with the output's ids; empty if the thread was idle */
};

struct strand {
	VEC(struct sighting) sightings;
	VEC(struct sighting) natives; /* without frames; only under TIMING_ORDER */
};

/* Zeroed but for the first two, it is empty. */
struct graft {
	const struct session *session;
	struct out *out;
	GROUPS(struct strand) strands; /* by tid */
	struct table pids;             /* of the processes that the sampler saw */
	struct table names;            /* of the rows for what it did not see */
	struct profile native;
	uint64_t dsos; /* the highest id in the output */
	uint64_t own_dso;
	struct arena arena;
	struct buf frames;
};

/*
 * Each reads a stream, and returns 0, or -1 after a message. Call them in this order: the second
 * for each of the sampler's streams, with the thread that its samples are of unless they say.
 */
int graft_begin(struct graft *graft, const char *native);
int graft_learn(struct graft *graft, const char *sampled, uint64_t tid);
int graft_finish(struct graft *graft, const char *native);
