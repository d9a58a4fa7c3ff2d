/* The samples summed by event, stack and thread, for a format that labels them. */
#pragma once

#include "common/cost/profile.h"

struct thread_weight {
	struct weight weight;
	uint64_t pid, tid; /* each may be NONE */
	const char *name;  /* or NULL */
};

/* Zeroed, it is empty. Make by_thread_take the `on_sample` of a struct load. */
struct by_thread {
	VEC(struct thread_weight) sums; /* in order of arrival */
	struct table keys;
};

int by_thread_take(void *by_thread, const struct row *row, const struct sample *sample,
		   const struct sample_refs *refs);
void by_thread_release(struct by_thread *by_thread);
