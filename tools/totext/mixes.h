/* For each of a few hundred steps of time, the mix of functions that were on the stack. */
#pragma once

#include "history.h"

/* The costliest functions, once as they run and once as they wait. */
struct ingredient {
	const struct func *func; /* a definition */
	bool waits, is_own;
	double period, depth; /* in the whole history; its mean depth on the stack */
};

/* A stretch of time. Two that meet are joined by adding them. */
struct mix {
	size_t first, steps;
	double *amounts; /* by ingredient: its period with calls; if it waits, steps of `idle` */
	uint64_t work;   /* the period of the samples that are no waits */
	double idle;     /* how many of the steps no thread ran in, or wanted to */
	double evidence; /* about how many samples say so */
};

/* How likely it is that the program stands still for a thread's waits in one step. */
struct halt {
	double weight;
	const struct stack *stack; /* of the weightiest of them */
};

struct thread_stall {
	size_t step;
	struct halt stall;
	double weightiest;
};

struct mixes {
	const struct history *history;
	struct grid grid;
	VEC(struct ingredient) ingredients;
	VEC(struct mix) all; /* by step */

	struct callpath path;
	VEC(uint32_t) found;                /* the last stack's functions, by key */
	VEC(uint64_t) last_found;           /* by key: the number of the search that found it */
	uint64_t searches;                  /* so far */
	VEC(uint32_t) by_key;               /* an ingredient's index + 1 */
	VEC(struct thread_stall) by_thread; /* in the last step that each waited in */
	struct halt *stalls;                /* by step: the weightiest thread's */
	double *busy;                       /* by step: nanoseconds of running, or wanting to */
};

/* It must not move once opened. */
void mixes_open(struct mixes *mixes, const struct history *history);
void mixes_add(struct mixes *mixes, const struct spell *spell);
/* Call it after the last spell. */
void mixes_finish(struct mixes *mixes);

/* The part of the stretch, 0 to 1, that an ingredient takes up. */
double mix_share(const struct mixes *mixes, const struct mix *mix, size_t ingredient);

static inline double mix_idle_share(const struct mix *mix)
{
	return mix->idle / (double)mix->steps;
}
