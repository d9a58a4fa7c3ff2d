/* The samples, summed by thread as well as by event and stack. */
#pragma once

#include "common/cost/profile.h"

/* A thread as samples give it. It may have no thread row, and has a new one for each name. */
struct sampled_thread {
	const struct thread *row;
	uint64_t pid, tid;
};

struct thread_weight {
	struct weight weight;
	uint32_t thread; /* an index */
};

/* Zeroed, it is empty. */
struct threads {
	VEC(struct sampled_thread) all;
	VEC(struct thread_weight) weights;
	struct table thread_keys, weight_keys;
	VEC(uint32_t) first_weights, keyed; /* index + 1, by stack and by weight key */
};

/* Returns the index of the sample's thread. */
uint32_t threads_weigh(struct threads *threads, const struct sample *sample,
		       const struct sample_refs *refs);
void threads_release(struct threads *threads);
