/* Whether a thread has stopped where it was at the tick, and so gives a fair sample. */
#pragma once

#include "tools/stacksample/procfs.h"

/* How far from a tick's time a thread can have made way for it. */
enum { EARLY_NS = 30000, LATE_NS = 150000 };

/* A thread's. Zeroed, it is ready. */
struct fairness {
	/* Of the last tick that found it active. */
	uint64_t due, looked_at;
	bool was_to_be_held;
	struct switches switches; /* other than our stops, when last asked */
};

struct stop {
	uint64_t call;         /* the system call that it is in, or NONE */
	uint64_t slices;       /* how often it had to get a CPU before it could stop */
	uint64_t queued_since; /* the time of the stop, if it never had to */
};

enum stop_verdict {
	STOP_FAIR,
	STOP_BIASED, /* at a place where it spends time, but is found too often */
	STOP_WOKEN,  /* in a call that it has slept in */
};

/* At a tick that was `due` a little before `time`, for a thread that runs or has just run. */
void fairness_tick(struct fairness *fairness, struct thread_files *files, uint64_t due,
		   uint64_t time);
/* At a stop that such a tick asked for. `stops` counts all of the thread's, this one too. */
enum stop_verdict fairness_judge(struct fairness *fairness, struct thread_files *files,
				 uint64_t stops, struct stop stop);
/* At a stop: how often it has left a CPU since this was last asked, other than to stop. */
struct switches fairness_switches(struct fairness *fairness, struct thread_files *files,
				  uint64_t stops);
