/* The samples summed by event, thread, stack and bucket of time. page/activity.js reads them. */
#pragma once

#include "common/cost/time_range.h"
#include "data.h"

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

/* Zeroed but for `profile`, it is ready. Make activity_take the `on_sample` of a struct load. */
struct activity_grid {
	const struct profile *profile;
	struct out spool; /* the buckets are known only after the last sample */
	struct time_extent extent;
	bool lacks_times;
	struct numbering track_keys;
	VEC(struct thread_track) tracks;

	/* Set by activity_sum. Without a time axis, the width is 0 and there is one bucket. */
	uint64_t origin, start, width, buckets; /* `start` is in ns after the origin */
	struct table cell_keys;
	VEC(struct cell) cells;
};

/* These two return 0, or -1 after a message. */
int activity_take(void *grid, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs);
int activity_sum(struct activity_grid *grid, struct profile *profile);
void activity_release(struct activity_grid *grid);
