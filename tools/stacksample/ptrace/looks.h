/* Looking at the traced threads, stopping those that run, and taking their samples. */
#pragma once

#include "fairness.h"
#include "mend.h"
#include "tools/stacksample/session.h"
#include "waits.h"

/* A task's `source`. */
struct traced {
	/* Why we have asked it to stop, if we have. */
	enum { ASKED_NOTHING, ASKED_SAMPLE, ASKED_WAIT_STACK, ASKED_STOP } asked;
	uint64_t asked_at;
	uint64_t resumes; /* each of which brings it onto a CPU once more */
	uint64_t resumed_at;
	uint64_t cpu_at_stop; /* its CPU time when the call that is being mended first stopped */
	uint64_t own_slices;  /* the other times that it has come onto one, at the last look */
	bool is_blocked;      /* at the last look */
	bool has_blocked;     /* perhaps, since waits.h last saw it */
	struct standstill where;
	uint64_t blocked_since; /* 0 if it was so before we came */
	uint32_t owner;         /* of what it waits for, as last written; or 0 */
	uint64_t last_active;
	uint64_t stacks; /* how many were taken */
	struct fairness fairness;
	struct mend mend;
	struct waits waits;
};

static inline struct traced *traced_of(struct task *task)
{
	return (struct traced *)task->source;
}

void looks_begin(struct task *task, uint64_t time, bool is_new);
/* Asks the thread to stop, unless it has been asked already. */
void looks_ask(struct task *task, unsigned what, uint64_t time);
/* One tick, which was `due` a little earlier: looks at the threads that may be running. True if it
 * has asked one to stop. */
bool looks_tick(struct session *session, uint64_t due);
/* At any stop: takes what the thread was asked for. Returns when its system call began. */
uint64_t looks_take(struct session *session, struct task *task, const struct registers *registers);
/* After a call that was mended, during which no sample could be taken. */
void looks_take_mended(struct session *session, struct task *task);
/* Its last figures, at its end or the recording's. */
void looks_end(struct session *session, struct task *task, uint64_t time);
