/*
 * One recording. A source of samples drives it:
 *
 *   events/   perf events, which the kernel takes
 *   ptrace/   stops of the threads, which we make
 *
 * Both keep tasks.h up to date, make chains with stacks.h, and write them through account.h.
 */
#pragma once

#include <poll.h>
#include <signal.h>

#include "common/proc/command.h"
#include "stacks.h"

struct session {
	bool wall;
	uint64_t duration;      /* in nanoseconds; 0 for no limit */
	struct tids roots;      /* the processes of --attach, or the command */
	struct command command; /* its pid is 0 under --attach */

	struct datafile file;
	struct account account;
	struct tasks tasks;
	struct stacks stacks;

	uint64_t start, end; /* `end` is 0 until the command has ended, or the recording */
	int signals;
	bool was_told_to_stop; /* by the terminal, along with the command */
};

struct source {
	const char *name;
	/* Why it cannot sample this session, as a clause; or NULL, and then it has begun. */
	const char *(*start)(struct session *session);
	/* Waits a little, and takes what has happened. */
	void (*step)(struct session *session);
	/* Returns the time up to which it has sampled. */
	uint64_t (*stop)(struct session *session);
};

/* From here on, signals reach us only through session_wait. Those of `also` do too. */
void session_catch_signals(struct session *session, const int *also, size_t count);
/*
 * Calls `follow` for each thread of the processes to record and their descendants, until no new
 * one turns up. That returns 0 or an errno, as this does for the first that fails and still exists.
 */
int session_follow_all(struct session *session,
		       int (*follow)(struct session *session, struct moment at));
/* Waits for a signal, the descriptors after the first, which is ours to set, or that time. */
void session_wait(struct session *session, struct pollfd *fds, size_t count, uint64_t until);
/* Keeps a warning for the report. */
void session_warn(struct session *session, const char *text);
/* Records with the first of the sources that can. Returns 0, or -1 after a message. */
int session_record(struct session *session, const struct source *const *sources, size_t count);
