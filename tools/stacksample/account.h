/* Holds the samples against the kernel's own account of CPU time, and writes what they lack. */
#pragma once

#include "datafile.h"
#include "procfs.h"

struct thread_account {
	struct times known; /* the scheduler's figures, as last seen */
	uint64_t cpu,
		covered; /* since the recording began: all its CPU time, and that in samples */
	uint64_t losses; /* the recording's, when it last owed nothing */
	uint64_t window; /* the last one in which it ran */
	bool is_sampled; /* under its present name */
	bool is_hidden;  /* it runs on where it cannot be sampled */
};

/* Zeroed but for `file`, it is ready. */
struct account {
	struct datafile *file;
	bool misses_kernel; /* the source takes no samples there */
	bool has_hidden;
	uint64_t losses; /* how often samples were lost */
	uint64_t cpu, covered, lost_time;
	uint64_t surplus; /* of the samples over the kernel's account, as of the last pass */
	/* Time of ended threads that the first samples of later ones stand for, and its limit. */
	uint64_t spare, spare_max;
	/* By how much waiting for a CPU has delayed the program, reckoned a window at a time. */
	uint64_t delay;
	struct {
		uint64_t number, start, cpu, queued, threads;
	} window;
};

/* Takes a thread's latest figures. Any that have gone backwards are ignored. */
void account_see(struct account *account, struct thread_account *thread, struct times times);
/* Writes a sample of the clock. */
void account_sample(struct account *account, struct thread_account *thread, struct moment at,
		    uint64_t period, const struct chain *chain);
/* What a sample taken now should weigh, for a source that has no period of its own. */
uint64_t account_weight(struct account *account, struct thread_account *thread);
/* Writes the thread's time that later samples can no longer cover. */
void account_settle(struct account *account, struct thread_account *thread, struct moment at);
/* Writes all of it, at the thread's end or the recording's. */
void account_close(struct account *account, struct thread_account *thread, struct moment at);
/* Call it now and then, and with `is_last` once all threads are closed. */
void account_pass(struct account *account, uint64_t time, bool is_last);
/* Writes what is missing of `cpu`, the total by the kernel, under that thread. */
void account_balance(struct account *account, struct moment at, uint64_t cpu);

/* Its CPU time that is in no sample yet. */
static inline uint64_t account_owed(const struct thread_account *thread)
{
	return thread->cpu - MIN(thread->cpu, thread->covered);
}
/*
 * The weight of a timer's sample. The timer also runs during switches of threads, and while a
 * virtual machine's host has the CPU, so samples weigh less until the kernel's account catches up.
 */
uint64_t account_trim(struct account *account, uint64_t period);
