#include "mend.h"

#include <errno.h>

#include "tools/stacksample/procfs.h"

/* The kernel's own codes for an interrupted call, which no program sees. */
enum { FIRST_RESTART = 512, LAST_RESTART = 516 };
/*
 * A call can fail with EINTR and no stop, if another thread takes the signal that woke this one.
 * After this many such failures in a row, EINTR is taken to be the call's true result.
 */
enum { UNEXPLAINED_MAX = 8 };

bool mend_may_be_needed(const struct mend *mend, const struct registers *registers)
{
	return mend->is_active || (call_fate(registers->call.number) == CALL_FRAGILE &&
				   (registers->result == -EINTR || registers->result > 0));
}

void mend_hide_stop(struct mend *mend, uint32_t pid, uint32_t tid,
		    const struct registers *registers, uint64_t began)
{
	struct system_call call = registers->call;
	uint64_t timeout, now = clock_ns();

	mend->unexplained = 0;
	if (mend->is_active || !mend_may_be_needed(mend, registers) ||
	    (registers->result > 0 &&
	     !call_rest(tid, registers->call, (uint64_t)registers->result, &call)))
		return;
	*mend = (struct mend){ true, false, *registers, call,
			       registers->result > 0 ? (uint64_t)registers->result : 0 };
	timeout = call_timeout(pid, registers->call, &mend->timed_out);
	/* Had that time passed, the call would have ended: this is the next one from the same
	 * place. */
	mend->deadline = timeout == NONE ? NONE : (began + timeout > now ? began : now) + timeout;
	registers_repeat(tid, &mend->saved, call);
}

static bool finish(struct mend *mend, uint32_t tid, int64_t result)
{
	registers_return(tid, &mend->saved, mend->done ? (int64_t)mend->done : result);
	mend->is_active = false;
	return true;
}

/* Even a call that is not being mended is marked as over, so that no later stop mends it. */
void mend_yield(struct mend *mend, uint32_t tid, const struct registers *registers)
{
	if (mend->is_active)
		finish(mend, tid, -EINTR);
	else
		registers_return(tid, registers, registers->result);
}

static bool was_interrupted(int64_t result)
{
	return result == -EINTR || (result <= -FIRST_RESTART && result >= -LAST_RESTART);
}

bool mend_see_call(struct mend *mend, uint32_t tid, uint64_t now, bool is_last)
{
	struct registers registers;

	mend->is_inside = !mend->is_inside;
	if (mend->is_inside || !registers_get(tid, &registers))
		return false;
	if (was_interrupted(registers.result)) {
		if (now >= mend->deadline)
			return finish(mend, tid, mend->timed_out);
		if (++mend->unexplained > UNEXPLAINED_MAX)
			return finish(mend, tid, -EINTR);
	} else if (registers.result <= 0 ||
		   !call_rest(tid, mend->saved.call, mend->done += (uint64_t)registers.result,
			      &mend->call)) {
		return finish(mend, tid, registers.result);
	}
	if (is_last && mend->done)
		return finish(mend, tid, 0);
	registers_repeat(tid, &mend->saved, mend->call);
	return false;
}
