/*
 * The samples summed by thread, event and stack. A profile sums them only by event and stack, so a
 * tool that tells threads apart fills this too as it reads.
 */
#pragma once

#include "common/cost/profile.h"

/* A thread as samples name it. `row` may be NULL; a thread that is renamed has one for each name.
 */
struct sampled_thread {
	const struct thread *row;
	uint64_t pid, tid;
};

struct thread_weight {
	struct weight weight;
	uint32_t thread; /* an index */
	bool knows_busy;
	uint64_t busy; /* see struct bypool */
};

NAMED_VEC(indexes, uint32_t);

/* Zeroed, it is empty. */
struct threads {
	GROUPS(struct sampled_thread) all;
	VEC(struct thread_weight) weights;
	VEC(struct indexes) of_event; /* by event index: which of the weights are its own */
	/* Places in `weights`, from 1: of each stack's first weight, and of the others by key. */
	VEC(uint32_t) first_weights;
	GROUPS(uint32_t) keyed;
};

/* Adds the sample to its weight. Returns the index of its thread in `all`. */
uint32_t threads_weigh(struct threads *threads, const struct sample *sample,
		       const struct sample_refs *refs);
/* Frees what only weighing needs. No sample may follow. */
void threads_trim(struct threads *threads);
/* The indexes of the event's weights. */
const struct indexes *threads_of_event(const struct threads *threads, const struct event *event);
