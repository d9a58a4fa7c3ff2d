/*
 * Under --wall, a traced thread's time off the CPU. The scheduler's account says how much there was
 * between two looks at the thread, and it goes to the waits that those looks saw.
 */
#pragma once

#include "tools/stacksample/stacks.h"

/* Zeroed but for `last`, it is ready. */
struct waits {
	uint64_t last;        /* all time before this is accounted for */
	struct times at_last; /* the scheduler's figures then */
	uint64_t held;        /* by our stops since then */
	struct chain site;    /* of the latest wait that was seen, without its mark; or empty */
	uint64_t site_seen;   /* when it last was */
	bool is_at_site;      /* as of `last` */
	uint64_t runnable;    /* that is not written yet */
};

/*
 * The thread has been found in a new wait, or running, or ended. `here` has its user frames, or is
 * NULL. `has_blocked` tells whether it may have since the last look.
 */
void waits_see(struct waits *waits, struct stacks *stacks, const struct task *task, uint64_t time,
	       const struct chain *here, bool is_waiting, bool has_blocked);
