/* The writer of a perf.data that holds call chains, and neither registers nor stack memory. */
#pragma once

#include "common/binary/mapped.h"
#include "common/io/out.h"
#include "common/stream/recorded.h"
#include "common/stream/rows.h"

/* How waits are told: not at all, by switches with a sample at each, or by samples of their own. */
enum waits_told { WAITS_LEFT_OUT, WAITS_AS_SWITCHES, WAITS_AS_SAMPLES };
/* The ids of the events. */
enum sampled_event { CLOCK_EVENT = 1, WAIT_EVENT };

/* Who a record is about, and when, in nanoseconds of CLOCK_MONOTONIC. */
struct moment {
	uint32_t pid, tid;
	uint64_t time;
};

/* Markers of context and addresses, leaf first, as the kernel gives a call chain. */
struct chain {
	uint64_t *at;
	size_t len, cap;
};

struct datafile {
	struct out out;
	uint64_t period;
	enum waits_told waits;
	const char *program; /* its name alone: arguments may be secret */
	struct buf facts;    /* see FEATURE_FACTS */
	uint64_t data_start, last_round;
};

/* Call it once all the members above `facts` are set. A failed write shows in `out.error`. */
void datafile_begin(struct datafile *file);
void datafile_name(struct datafile *file, struct moment at, const char *name, bool is_exec);
void datafile_fork(struct datafile *file, struct moment at, uint32_t parent_pid,
		   uint32_t parent_tid);
void datafile_exit(struct datafile *file, struct moment at);
/* `build_id` may be NULL. A pid of all ones is the kernel. */
void datafile_map(struct datafile *file, uint64_t time, const struct mapped *mapped,
		  const char *build_id);
/* The chain is not empty, and starts with a marker. */
void datafile_sample(struct datafile *file, enum sampled_event event, struct moment at,
		     uint64_t period, const struct chain *chain);
/* `misc` has the kernel's bits for a switch out, and for preemption. */
void datafile_switch(struct datafile *file, struct moment at, uint16_t misc);
/* `waker` is zeroed unless it is a recorded thread. */
void datafile_wake(struct datafile *file, struct moment at, enum waker by, struct moment waker);
void datafile_lost(struct datafile *file, struct moment at, uint64_t count);
/* Marks the end of the recording, until which a silent thread has waited. */
void datafile_end(struct datafile *file, struct moment at);
/* Says that a thread was watched from the start, so that its silence is a wait. */
void datafile_watch(struct datafile *file, uint32_t tid);
/* Lets a reader put the records so far in order of time, and forget them. */
void datafile_pass(struct datafile *file, uint64_t time);
void datafile_fact(struct datafile *file, const char *key, struct str value);
/* Does nothing for 0. */
void datafile_count(struct datafile *file, const char *key, uint64_t count);
/* Returns 0, or -1 after a message. */
int datafile_finish(struct datafile *file);
