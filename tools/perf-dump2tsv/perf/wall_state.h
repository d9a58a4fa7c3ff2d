/*
 * The event "wall", which accounts for all of each thread's life:
 *
 *   wall.c       which records tell that a thread ran, left its CPU, or came back
 *   lives.c      from those moments to waits, and to running time that no sample covers
 *   wall_rows.c  the rows of all these
 */
#pragma once

#include "common/binary/waking.h"
#include "tools/perf-dump2tsv/attr.h"

struct perf;

/* A spelled-out stack, whose user callers may be deferred. */
struct wall_stack {
	struct str frames;
	bool deferred, in_user;
	uint64_t cookie;
};

enum life_state { LIFE_UNSEEN, LIFE_RUNNING, LIFE_WAITING, LIFE_ENDED };

struct life {
	uint64_t pid, tid;
	enum life_state state;
	bool followed;           /* the recorder is known to have watched it */
	bool runnable;           /* it waits only for a CPU */
	uint64_t last;           /* all of its time before this is accounted for */
	uint64_t losses;         /* the recording's, at that time */
	struct buf frames;       /* where it last left its CPU; empty if unknown */
	struct wall_stack stack; /* the rest of that stack */
	uint64_t ran, covered;   /* its running time, and how much of that is in rows */
	uint64_t ran_at_sample;  /* `ran` at its last CPU sample */
	struct amount waited;
	struct wake wake; /* that ends its wait, or that began its life; `by` is 0 for none */
};

struct wall {
	bool begun;
	bool has_switch_records;
	bool is_timed_by_recorder; /* perf --off-cpu and sampling by ptrace give each wait's length
				      itself */
	const struct attr *clock;  /* or NULL */
	uint64_t period;           /* of the clock's last sample */
	uint64_t losses;           /* how often records were lost so far */
	uint64_t switch_samples;
	uint64_t estimated; /* the waits whose end no record tells */

	struct numbering tids, kernel_tids;
	VEC(struct life *) lives;
	VEC(struct life *) by_kernel_tid; /* a trace event's ids are those outside any container */
	bool in_namespace;                /* those have been seen to differ */
	bool has_signs;
	struct signs signs;

	struct str spelling;
	struct buf frames, key;
	struct table sum_keys;
	VEC(struct sample) sums; /* under --fold: of each thread and stack, since its first */
};

/* The thread's state, made if need be. NULL for the idle task, and for no thread. */
struct life *life_of(struct wall *wall, uint64_t pid, uint64_t tid);
void wall_note_kernel_tid(struct wall *wall, uint64_t kernel_tid, struct life *life);
void life_begin(struct perf *perf, struct life *life, uint64_t time);
/* The thread is on a CPU, and has been for `period` since its last CPU sample, if this is one. */
void life_runs(struct perf *perf, struct life *life, uint64_t time, uint64_t period);
/* Keeps the stack for the wait that is about to begin. */
void life_keep_stack(struct life *life, const struct wall_stack *stack);
/* From then on it waits only for a CPU. */
void life_wake(struct life *life, struct wake wake);
void life_switch_out(struct perf *perf, struct life *life, uint64_t time, bool runnable);
void life_switch_in(struct perf *perf, struct life *life, uint64_t time);
/* At its exit, or at the end of the recording. */
void life_end(struct perf *perf, struct life *life, uint64_t time);

/* These take the row's period, pid, tid, time and cpu. A wait's stack may be empty. */
void wall_write_running(struct perf *perf, struct sample row, const struct wall_stack *stack);
void wall_write_wait(struct perf *perf, struct sample row, bool runnable, struct wall_stack stack);
void wall_write_unsampled(struct perf *perf, struct sample row);
/* Writes what --fold has held back. */
void wall_write_sums(struct perf *perf);
