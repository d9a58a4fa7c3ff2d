#include "looks.h"

#include <sys/ptrace.h>

#include "owners.h"

/* Threads that have been idle for this long take turns to be looked at, so many a millisecond. */
enum { IDLE_NS = 20000000, IDLE_LOOKS_A_MS = 16 };
/* No record tells of a new name, which is usually given at a thread's start. */
enum { NAME_CHECKS_APART = 256 };
/* A thread that has had less of the period since its last sample is left to run. */
enum { LEAST_PART_OF_PERIOD = 8 };
/* Where no fair sample is to be had, a biased one is taken after this many periods. */
enum { PATIENCE_PERIODS = 16 };

/* The times of the last few ticks, in no order. */
static uint64_t ticks[64];

void looks_begin(struct task *task, uint64_t time, bool is_new)
{
	struct traced *traced = traced_of(task);

	traced->last_active = traced->waits.last = time;
	traced->waits.at_last = task->account.known;
	traced->own_slices = is_new ? 0 : task->account.known.slices;
	traced->blocked_since = is_new ? time : 0;
}

void looks_ask(struct task *task, unsigned what, uint64_t time)
{
	struct traced *traced = traced_of(task);

	if (traced->asked || ptrace(PTRACE_INTERRUPT, task->files.tid, 0, 0) < 0)
		return;
	traced->asked = what;
	traced->asked_at = time;
}

/* Returns how often it has come onto a CPU of its own accord since the last look. */
static uint64_t read_times(struct session *session, struct task *task, uint64_t time)
{
	struct traced *traced = traced_of(task);
	struct times times = task->account.known;
	uint64_t before = traced->own_slices;

	/* Without the scheduler's account, a thread is taken to have run unless it was seen
	 * blocked. */
	if (!procfs_times(&task->files, &times)) {
		times.cpu += traced->is_blocked ? 0 : time - traced->last_active;
		times.slices = traced->resumes + before + 1;
		traced->last_active = time;
	}
	account_see(&session->account, &task->account, times);
	traced->own_slices = MAX(before, times.slices - MIN(times.slices, traced->resumes));
	traced->has_blocked |= traced->own_slices != before;
	return traced->own_slices - before;
}

static void count_stack(struct session *session, struct task *task, enum unwind_end end,
			uint64_t time)
{
	uint64_t count = ++traced_of(task)->stacks;

	session->stacks.ends[end]++;
	if (!(count & (count - 1)) || count % NAME_CHECKS_APART == 0)
		tasks_rename(&session->tasks, task, time, procfs_name(task->files.tid), false);
}

/* A look that finds a new wait divides it in two samples, and each needs to be told its owner. */
static void see_owner(struct session *session, struct task *task, uint64_t time, bool is_new)
{
	struct traced *traced = traced_of(task);
	const struct task *owner = owner_of_wait(&session->tasks, task, &traced->where);

	if (is_new)
		traced->owner = 0;
	if (!owner || owner->files.tid == traced->owner)
		return;
	traced->owner = owner->files.tid;
	for (uint64_t at = time - is_new; at <= time; at++)
		datafile_wake(&session->file, moment_of(task, at), WAKER_OWNER,
			      moment_of(owner, at));
}

static void see_waits(struct session *session, struct task *task, uint64_t time,
		      const struct chain *here, bool is_waiting)
{
	struct traced *traced = traced_of(task);

	if (session->wall)
		waits_see(&traced->waits, &session->stacks, task, time, here, is_waiting,
			  traced->has_blocked);
	if (session->wall && is_waiting)
		see_owner(session, task, time, true);
	traced->has_blocked = false;
}

static void take_wait(struct session *session, struct task *task, uint64_t time,
		      const struct registers *registers)
{
	stacks_begin(&session->stacks, MARK_COUNT);
	count_stack(session, task,
		    stacks_add_live(&session->stacks, task, time, ALL_REGISTERS,
				    registers->for_unwinding),
		    time);
	see_waits(session, task, time, &session->stacks.chain, true);
}

/* A time-out that began before we came would start anew. */
static bool may_stop_in(struct task *task, uint64_t call)
{
	return call_fate(call) == CALL_RESTARTED ||
	       (call_fate(call) == CALL_FRAGILE && traced_of(task)->blocked_since);
}

/* The two registers that /proc has are often enough. Otherwise the thread must be stopped. */
static void find_wait(struct session *session, struct task *task, uint64_t time,
		      struct standstill where)
{
	struct traced *traced = traced_of(task);
	enum unwind_end end;

	if (traced->mend.is_active) {
		take_wait(session, task, time, &traced->mend.saved);
		return;
	}
	stacks_begin(&session->stacks, MARK_COUNT);
	end = stacks_add_standing(&session->stacks, task, time, where);
	/* It may have run on while its stack was read. */
	if (read_times(session, task, time)) {
		traced->is_blocked = false;
	} else if (end != UNWIND_WHOLE && may_stop_in(task, where.call)) {
		looks_ask(task, ASKED_WAIT_STACK, time);
	} else {
		count_stack(session, task, end, time);
		see_waits(session, task, time, &session->stacks.chain, true);
	}
}

/*
 * Whether a blocked thread that has used `cpu` since the last look is still in the same wait. Our
 * own stops use a little, and a busy scheduler's count of slices can miss one.
 */
static bool stands_still(const struct session *session, struct task *task, uint64_t cpu)
{
	const struct standstill *before = &traced_of(task)->where;
	struct standstill now;

	if (!cpu)
		return true;
	if (procfs_state(&task->files, &now) == THREAD_RUNS)
		return cpu < session->file.period / LEAST_PART_OF_PERIOD;
	return now.sp == before->sp && now.pc == before->pc;
}

static void look_at(struct session *session, struct task *task, uint64_t time)
{
	struct traced *traced = traced_of(task);
	uint64_t cpu = task->account.known.cpu;
	bool has_run = read_times(session, task, time) > 0;
	enum thread_state state;

	if (traced->is_blocked && !has_run)
		has_run = !stands_still(session, task, task->account.known.cpu - cpu);
	if (traced->is_blocked && !has_run) {
		if (traced->waits.is_at_site) {
			traced->waits.site_seen = MAX(time, traced->waits.last);
			see_owner(session, task, traced->waits.site_seen, false);
		}
		return;
	}
	state = procfs_state(&task->files, &traced->where);
	traced->last_active = time;
	traced->is_blocked = state != THREAD_RUNS;
	if (has_run || state == THREAD_RUNS || traced->blocked_since)
		traced->blocked_since = time;
	/* One that has not had a CPU since its last stop would never get to run. */
	if (state == THREAD_RUNS && !traced->mend.is_active &&
	    task->account.known.slices >= traced->own_slices + traced->resumes)
		looks_ask(task, ASKED_SAMPLE, time);
	else if (state == THREAD_STANDS && session->wall)
		find_wait(session, task, clock_ns(), traced->where);
}

static bool is_idle(const struct traced *traced, uint64_t time)
{
	return traced->is_blocked && time - MIN(time, traced->last_active) > IDLE_NS;
}

static void look_at_tick(struct session *session, struct task *task, uint64_t due, uint64_t time)
{
	struct traced *traced = traced_of(task);

	look_at(session, task, time);
	if (traced->last_active >= time)
		fairness_tick(&traced->fairness, &task->files, due, time);
}

static void look_at_idle(struct session *session, uint64_t due, uint64_t time)
{
	static size_t turn;
	size_t count = session->tasks.live.len,
	       left = IDLE_LOOKS_A_MS * MAX(session->file.period / 1000000, 1);

	for (size_t i = 0; i < count && left; i++) {
		struct task *task = session->tasks.live.at[turn++ % count];

		if (!traced_of(task)->asked && is_idle(traced_of(task), time)) {
			left--;
			look_at_tick(session, task, due, time);
		}
	}
}

/* The idle come first, as a thread that has been stopped should not wait for them. */
bool looks_tick(struct session *session, uint64_t due)
{
	static size_t tick_count;
	uint64_t time = clock_ns();
	bool has_asked = false;

	ticks[tick_count++ % COUNT_OF(ticks)] = time;
	look_at_idle(session, due, time);
	vec_each_ptr(task, &session->tasks.live) {
		struct traced *traced = traced_of(task);

		/* One that stood in a stop when the tick was due would be found just after it too
		 * often. */
		if (traced->asked || is_idle(traced, time) || traced->resumed_at > due)
			continue;
		look_at_tick(session, task, due, time);
		has_asked |= traced->asked != ASKED_NOTHING;
	}
	return has_asked;
}

/*
 * A long system call puts a stop off until its end. A sample that weighed all the time until then
 * would favour such calls, so what the thread ran after the last tick is left to the next sample.
 * Ticks that came while it queued for a CPU do not count.
 */
static uint64_t run_after_tick(struct stop stop)
{
	uint64_t tick = 0;

	if (stop.call == NONE)
		return 0;
	for (size_t i = 0; i < COUNT_OF(ticks); i++)
		if (ticks[i] <= stop.queued_since + LATE_NS)
			tick = MAX(tick, ticks[i]);
	return tick && stop.queued_since > tick + LATE_NS ? stop.queued_since - tick : 0;
}

/* It weighs all the CPU time that is in no sample yet, but for `left`. */
static void take_sample(struct session *session, struct task *task, uint64_t time,
			const struct registers *registers, uint64_t left)
{
	struct stacks *stacks = &session->stacks;
	size_t marks = registers->call.number == NONE ? 0 : 2;

	left = MIN(left, account_owed(&task->account));
	if (task->account.covered &&
	    account_owed(&task->account) - left < session->file.period / LEAST_PART_OF_PERIOD)
		return;
	stacks_begin(stacks, marks ? MARK_SYSTEM_CALL : MARK_COUNT);
	count_stack(session, task,
		    stacks_add_live(stacks, task, time, ALL_REGISTERS, registers->for_unwinding),
		    time);
	account_sample(&session->account, &task->account, moment_of(task, time),
		       MAX(account_weight(&session->account, &task->account) - left, 1),
		       &stacks->chain);
	see_waits(session, task, time,
		  &(struct chain){ stacks->chain.at + marks, stacks->chain.len - marks }, false);
}

static struct stop read_stop(struct session *session, struct task *task, uint64_t time,
			     const struct registers *registers)
{
	const uint64_t queued = task->account.known.queued,
		       slices = read_times(session, task, time);

	return (struct stop){ registers->call.number, slices,
			      time - (task->account.known.queued - queued) };
}

static bool is_fair_sample(const struct session *session, struct task *task, struct stop stop)
{
	struct traced *traced = traced_of(task);
	const enum stop_verdict verdict =
		fairness_judge(&traced->fairness, &task->files, traced->resumes + 1, stop);

	return verdict == STOP_FAIR ||
	       (verdict == STOP_BIASED &&
		account_owed(&task->account) > PATIENCE_PERIODS * session->file.period);
}

uint64_t looks_take(struct session *session, struct task *task, const struct registers *registers)
{
	struct traced *traced = traced_of(task);
	const uint64_t time = clock_ns();
	const struct stop stop = read_stop(session, task, time, registers);
	bool is_same_wait = traced->is_blocked && stop.slices <= 1 &&
			    traced->where.sp == registers->sp &&
			    traced->where.call == registers->call.number;

	if (!traced->mend.is_active)
		traced->cpu_at_stop = task->account.cpu;
	if (traced->mend.is_active)
		registers = &traced->mend.saved;
	else if (traced->asked == ASKED_SAMPLE && is_fair_sample(session, task, stop))
		take_sample(session, task, time, registers, run_after_tick(stop));
	if (traced->asked == ASKED_WAIT_STACK && is_same_wait && registers->result < 0)
		take_wait(session, task, time, registers);
	else
		traced->is_blocked = false;
	if (traced->asked == ASKED_SAMPLE)
		traced->waits.held += clock_ns() - (stop.slices ? time : traced->asked_at);
	return is_same_wait && traced->blocked_since ? traced->blocked_since : time;
}

void looks_take_mended(struct session *session, struct task *task)
{
	struct traced *traced = traced_of(task);
	const uint64_t time = clock_ns();
	const struct stop stop = read_stop(session, task, time, &traced->mend.saved);
	/* This sample is never refused as unfair, so it must not collect what those have left. */
	uint64_t earlier = traced->cpu_at_stop - MIN(traced->cpu_at_stop, task->account.covered);

	traced->is_blocked = false;
	/* What a thread has run before it blocked was run elsewhere. */
	if (!stop.slices ||
	    !fairness_switches(&traced->fairness, &task->files, traced->resumes + 1).blocked)
		take_sample(session, task, time, &traced->mend.saved,
			    earlier + run_after_tick(stop));
}

void looks_end(struct session *session, struct task *task, uint64_t time)
{
	read_times(session, task, time);
	tasks_rename(&session->tasks, task, time, procfs_name(task->files.tid), false);
	see_waits(session, task, time, NULL, false);
	vec_release(&traced_of(task)->waits.site);
}
