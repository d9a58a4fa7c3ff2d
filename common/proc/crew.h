/*
 * A crew is a set of helper programs that work side by side. One poll loop feeds and drains them
 * all, so none can deadlock.
 */
#pragma once

#include "common/base/buf.h"
#include "common/base/clock.h"
#include "common/proc/child.h"

enum task_state { TASK_NEW, TASK_QUEUED, TASK_RUNNING, TASK_ENDED };

/* The work of one helper process. The owner fills in the first part and keeps the task where it is.
 */
struct task {
	struct strings argv;
	struct buf input;
	bool input_complete; /* nothing more will be added to `input` */
	bool awaited;        /* output is due, so silence counts towards the timeout */
	bool satisfied;      /* the owner has all it needs: how the helper ends does not matter */
	/* Returns 0, or -1 if the line is rubbish. */
	int (*on_line)(struct task *task, struct str line);

	enum task_state state;
	const char *failure; /* how it failed, such as "timed out"; interned, or NULL */
	struct child child;
	size_t sent;
	struct buf output, errors;
	uint64_t heard_ms;
};

struct crew {
	uint64_t limit;      /* on live helpers; 0 for the default */
	uint64_t timeout_ms; /* the longest silence; 0 for the default */
	VEC(struct task *) queued, running;
	bool trickles; /* no helper had much waiting last time */
};

/* The options that fill in a crew, for a table of struct option_spec. */
/* clang-format off */
#define CREW_OPTIONS(crew) \
	{ "timeout", "SECONDS", "give up on a helper that is silent this long (default 60)", OPTION_SECONDS, &(crew).timeout_ms }, \
	{ "jobs", "N", "run at most N helpers at once", OPTION_COUNT, &(crew).limit, 'j' }
/* clang-format on */

uint64_t crew_limit(const struct crew *crew);
/* The task starts as soon as there is room. */
void crew_add(struct crew *crew, struct task *task);
/* Serves the helpers until `fd` can be read. */
void crew_serve_until_readable(struct crew *crew, int fd);
/* Serves the helpers once, waiting for news. False if all have ended or are satisfied. */
bool crew_serve(struct crew *crew);
void crew_finish(struct crew *crew);
/* Ends every helper. Call it before the tasks go. */
void crew_release(struct crew *crew);
void task_release(struct task *task);

/* Runs a short-lived helper and appends its output. Returns NULL, or how it failed. */
const char *helper_run(const struct strings *argv, struct str input, uint64_t timeout_ms,
		       struct buf *output);
