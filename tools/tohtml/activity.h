/* The samples summed by event, thread, stack and bucket of time. page/activity.js reads them. */
#pragma once

#include "common/report/timeline.h"

/* What one --tid selects. The samples without a thread id share a track. */
struct thread_track {
	uint64_t tid;
	const struct thread *thread; /* the latest, or NULL */
};

struct cell_key {
	uint32_t event, track, stack, bucket;
	uint32_t reach; /* how many buckets later its waits end */
};

struct cell {
	struct cell_key key;
	struct amount amount;
	uint64_t head, tail; /* the period in the first and last bucket, if those differ */
};

struct activity_grid {
	const struct profile *profile;
	GROUPS(struct thread_track) tracks; /* by tid */
	/* Without a time axis, its step is 0 and it has one bucket. It counts from the origin. */
	struct grid buckets;
	GROUPS(struct cell) cells;
};

/* Returns 0, or -1 after a message. */
int activity_sum(struct activity_grid *grid, struct timeline *timeline);
