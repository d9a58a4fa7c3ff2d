#include "waits.h"

#include <linux/perf_event.h>

/* A wait that no look caught is taken to be at a site that was seen this recently. */
enum { RECENT_NS = 50000000 };

static void write_wait(struct stacks *stacks, const struct task *task, uint64_t end,
		       uint64_t length, enum mark state, const struct chain *site)
{
	struct chain chain = { 0 };

	if (!length)
		return;
	vec_add(&chain, (uint64_t)PERF_CONTEXT_KERNEL);
	vec_add(&chain, mark_address(state));
	if (!site || !site->len)
		vec_add(&chain, mark_address(MARK_NO_STACK));
	for (size_t i = 0; site && i < site->len; i++)
		vec_add(&chain, site->at[i]);
	datafile_sample(stacks->tasks->file, WAIT_EVENT, moment_of(task, end), length, &chain);
	vec_release(&chain);
}

/* Returns the time since the last look that was neither on a CPU nor spent waiting for one. */
static uint64_t take_blocked(struct waits *waits, const struct task *task, uint64_t time)
{
	const struct times now = task->account.known;
	uint64_t off_cpu = time - MIN(time, waits->last + now.cpu - waits->at_last.cpu),
		 runnable = MIN(off_cpu, now.queued - waits->at_last.queued + waits->held);

	waits->runnable += runnable;
	waits->at_last = now;
	waits->held = 0;
	return off_cpu - runnable;
}

void waits_see(struct waits *waits, struct stacks *stacks, const struct task *task, uint64_t time,
	       const struct chain *here, bool is_waiting, bool has_blocked)
{
	uint64_t blocked = take_blocked(waits, task, time), earlier = 0;
	uint64_t certain = waits->is_at_site ? MIN(blocked, waits->site_seen - waits->last) : 0;

	if (waits->is_at_site)
		earlier = is_waiting ? certain + (blocked - certain) / 2 : blocked;
	else if (!is_waiting && has_blocked && time - waits->site_seen < RECENT_NS)
		earlier = blocked;
	write_wait(stacks, task, waits->last + earlier, earlier, MARK_BLOCKED, &waits->site);
	blocked -= earlier;
	/* What is left for a thread that never blocked is time that a virtual machine's host took.
	 */
	if (!is_waiting && (!has_blocked || blocked < stacks->tasks->file->period / 2))
		waits->runnable += blocked;
	else
		write_wait(stacks, task, time, blocked, MARK_BLOCKED, is_waiting ? here : NULL);
	if (waits->runnable >= stacks->tasks->file->period || !here) {
		write_wait(stacks, task, time, waits->runnable, MARK_RUNNABLE,
			   here ? here : &waits->site);
		waits->runnable = 0;
	}
	waits->last = time;
	if (!(waits->is_at_site = is_waiting))
		return;
	waits->site_seen = time;
	waits->site.len = 0;
	for (size_t i = 0; here && i < here->len; i++)
		vec_add(&waits->site, here->at[i]);
}
