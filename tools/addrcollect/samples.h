/* The merge's hot path: a sample's stack becomes an id, and under --fold samples are summed. */
#pragma once

#include "merge.h"

struct folded {
	const struct event *event;
	const struct thread *thread;
	uint64_t stack, pid, tid;
};

struct fold_sum {
	struct folded key;
	struct amount amount;
};

struct samples {
	bool fold;
	VEC(struct amount) sums; /* by event */
	GROUPS(struct fold_sum) fold_sums;
	VEC(uint32_t) last_folds; /* by stack id: the index + 1 of the sum that it last went to */
};

/* These return 0, or -1 after a message. */
int samples_take(struct samples *samples, struct merge *merge, const struct row *row);
/* Writes the folded samples. It fails if there were none of any kind. */
int samples_finish(const struct samples *samples, struct merge *merge);
