/*
 * A stop acts on a system call as a signal would, and so does a signal that a traced thread
 * ignores. This hides both: the thread repeats the call, or makes others for the rest of its bytes,
 * until it has the result that it would have had.
 */
#pragma once

#include "calls.h"

/* Zeroed, nothing is being mended. While it is active, the thread must stop at each system call. */
struct mend {
	bool is_active;
	bool is_inside;          /* the thread has entered the call that we gave it */
	struct registers saved;  /* as the program's own call returned */
	struct system_call call; /* that we gave it */
	uint64_t done;           /* the bytes so far */
	uint64_t deadline;       /* or NONE. Stop the thread then, and its call times out */
	int64_t timed_out;
	unsigned unexplained; /* how often in a row the call has failed with no stop to cause it */
};

/* Whether a stop with these registers may have spoiled a call. */
bool mend_may_be_needed(const struct mend *mend, const struct registers *registers);
/* At a stop that the program must not notice. Its call, if it is in one, began at `began`. */
void mend_hide_stop(struct mend *mend, uint32_t pid, uint32_t tid,
		    const struct registers *registers, uint64_t began);
/* At a stop for a signal that it must notice: the call ends as that signal would have ended it. */
void mend_yield(struct mend *mend, uint32_t tid, const struct registers *registers);
/*
 * At the entry to a system call or the return from it. With `is_last`, no stop will follow, so
 * a transfer ends with what it has. True if the program's call has now returned.
 */
bool mend_see_call(struct mend *mend, uint32_t tid, uint64_t now, bool is_last);
