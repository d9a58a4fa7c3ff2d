/*
 * Which allocations are recorded. Each is taken with a known chance, and counts for one over that
 * chance, so all sums are unbiased. This file has what runs on every call; sampler.c the rest.
 */
#pragma once

#include <pthread.h>

#include "book.h"
#include "trace.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MIXER UINT64_C(0x9e3779b97f4a7c15)

enum {
	SIZE_CLASSES = 64,
	STRATUM_BITS = 8,
	STRATA = SIZE_CLASSES << STRATUM_BITS,
	MARK_BITS = 20,
	RECALLED_BITS = 11,
	BLOCKS_MAX = 1 << 16,
};

/* Allocations of about one size from about one place. They share a chance. */
struct stratum {
	double made, live; /* blocks, as estimated */
};

/* A recorded block that is live. Blocks link by their index, and 0 is none. */
struct block {
	void *address;
	struct site_entry *site;
	double size, weight;
	uint32_t next, stratum;
};

/* All zeros at the start, and again in a forked child, whose heap is counted from its fork. */
struct sampler {
	uint32_t skip[STRATA];           /* a random number below this is no sample */
	uint8_t marks[1 << MARK_BITS];   /* by address: how many recorded blocks hash here */
	int64_t held, most_held, grain;  /* of all blocks, as the allocator rounds them */
	uint64_t due;                    /* the time at which the ledger must advance */
	pthread_mutex_t lock;            /* for all that follows */
	double calls, bytes, live, peak; /* as estimated */
	uint32_t blocks_made, blocks_live, spare;
	struct stratum strata[STRATA];
	uint32_t buckets[BLOCKS_MAX];
	struct block blocks[BLOCKS_MAX];
	struct recalled recalled[1 << RECALLED_BITS];
	struct book book;
};

struct thread_state {
	uint64_t random;
	int64_t drift, grain; /* bytes not yet added to `held`, and the most that may be */
	void *last;           /* its latest allocation */
	bool is_busy;         /* in our own code, where allocations are not the program's */
	bool has_ended;
};

extern struct sampler *sampler;
extern _Thread_local struct thread_state self __attribute__((tls_model("initial-exec")));

/* Leaves `sampler` NULL if there is no memory for it, or no folder is named. */
void sampler_start(void);
/* The stack is that of its caller. */
void sampler_take(void *address, size_t size, uint32_t stratum, bool is_drawn, uint32_t skip);
/* Takes a block off the books, and returns it. Its site is NULL if it was not recorded. */
struct block sampler_drop(void *address);
/* Puts it back, after a realloc that failed. */
void sampler_restore(struct block block);
/* After a library is unloaded, other code may take its addresses. */
void sampler_forget_code(void);

/* Neighbouring blocks have neighbouring marks, which are then in the cache. */
static inline size_t mark_of(const void *address)
{
	uint64_t unit = (uintptr_t)address >> 4;

	return (unit + ((unit >> MARK_BITS) * MIXER >> 32)) % (1U << MARK_BITS);
}

/* `place` tells callers apart cheaply. `held` is the size as the allocator rounds it. */
static inline void sampler_allocated(void *address, size_t size, size_t held, uintptr_t place)
{
	uint32_t stratum = (uint32_t)(63 - __builtin_clzll(size | 8)) << STRATUM_BITS |
			   (uint32_t)(place * MIXER >> (64 - STRATUM_BITS)),
		 skip = __atomic_load_n(&sampler->skip[stratum], __ATOMIC_RELAXED);
	bool is_drawn = (self.random = self.random * 6364136223846793005 + 1) >> 32 >= skip;

	self.last = address;
	if (UNLIKELY(is_drawn | ((self.drift += (int64_t)held) > self.grain)))
		sampler_take(address, size, stratum, is_drawn, skip);
}

/* True if sampler_drop must follow, before the block is freed and another thread gets its address.
 */
static inline bool sampler_freeing(const void *address, size_t held)
{
	return UNLIKELY(
		((self.drift -= (int64_t)held) < -self.grain) |
		(__atomic_load_n(&sampler->marks[mark_of(address)], __ATOMIC_RELAXED) != 0));
}
