/* What each stop of a traced thread means, and how the thread goes on. */
#include "tracer.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "holders.h"
#include "looks.h"
#include "rights.h"

enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80, EVENT_SHIFT = 8 };
enum { LETTING_GO_NS = 200000000, SETTLING_NS = 1000000, SHORTEST_SLICE_NS = 100000 };
enum { AWAKE_NS = 60000, TICKS_ASLEEP = 8 };
/* At shorter intervals, a tick would be due before the last one's stops are over. */
enum { SHORTEST_PERIOD_NS = 100000 };
/* See account_weight. */
enum { SPARE_PERIODS = 8 };

#define OPTIONS                                                                                    \
	(PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |     \
	 PTRACE_O_TRACESYSGOOD)

static struct {
	uint64_t next_tick;
	unsigned short random[3];
	unsigned ticks_asleep;
	bool is_letting_go;
	struct numbering objected; /* the programs that a warning has named */
} tracer;

static bool has_signal(struct str status, const char *set, int number)
{
	uint64_t bits;

	return str_to_hex(status_field(status, set), &bits) && (bits >> (number - 1) & 1);
}

static bool ignores(uint32_t tid, int number)
{
	struct str status = procfs_status(tid);

	return has_signal(status, "SigIgn", number) ||
	       (!has_signal(status, "SigCgt", number) &&
		(number == SIGCHLD || number == SIGURG || number == SIGWINCH || number == SIGCONT));
}

static void resume(struct task *task, int signal_number)
{
	struct traced *traced = traced_of(task);

	traced->asked = ASKED_NOTHING;
	traced->resumes++;
	traced->resumed_at = clock_ns();
	ptrace(traced->mend.is_active ? PTRACE_SYSCALL : PTRACE_CONT, task->files.tid, 0,
	       signal_number);
}

static void end_task(struct session *session, struct task *task)
{
	uint64_t time = clock_ns();

	looks_end(session, task, time);
	tasks_end(&session->tasks, task, time);
}

/* A new thread's first stop may come before its parent's report of it, so only the first counts. */
static struct task *add_newborn(struct session *session, uint32_t tid)
{
	struct str status = procfs_status(tid);
	uint32_t pid = (uint32_t)status_number(status, "Tgid"),
		 parent = pid == tid ? (uint32_t)status_number(status, "PPid") : pid;
	const struct moment at = { pid, tid, clock_ns() };
	struct task *task = tasks_fork(&session->tasks, at, tasks_find(&session->tasks, parent));

	looks_begin(task, at.time, true);
	return task;
}

/* The stop is for `signal_number`, or else it is of our own making. */
static void take_stop(struct session *session, struct task *task, int signal_number, bool stops_all)
{
	struct traced *traced = traced_of(task);
	uint32_t tid = task->files.tid;
	struct registers registers;
	uint64_t began;

	if (!registers_get(tid, &registers)) {
		session->account.has_hidden = task->account.is_hidden = true;
		return;
	}
	began = looks_take(session, task, &registers);
	if (!mend_may_be_needed(&traced->mend, &registers))
		return;
	if (stops_all || (signal_number && !ignores(tid, signal_number)))
		mend_yield(&traced->mend, tid, &registers);
	else
		mend_hide_stop(&traced->mend, task->process->pid, tid, &registers, began);
}

/* The shell waits for us, so we stop too if the terminal has stopped the command. */
static void take_group_stop(struct session *session, struct task *task)
{
	take_stop(session, task, 0, true);
	traced_of(task)->asked = ASKED_NOTHING;
	traced_of(task)->resumes++;
	ptrace(PTRACE_LISTEN, task->files.tid, 0, 0);
	if (task->files.tid != (uint32_t)session->command.pid)
		return;
	session_wait(session, &(struct pollfd){ 0 }, 1, 0);
	if (session->was_told_to_stop)
		raise(SIGSTOP);
	session->was_told_to_stop = false;
}

static void let_go_of(struct session *session, struct task *task, struct objection objection)
{
	uint32_t tid = task->files.tid, known = tracer.objected.count;

	if (numbering_intern(&tracer.objected, pointer_key(task->name)) == known)
		session_warn(session,
			     intern_printf("%s %s, so it was not traced and its time is on no line",
					   text_or(task->name, UNKNOWN_NAME), objection.why));
	if (objection.loses_rights)
		rights_restore(tid);
	session->account.has_hidden = true;
	end_task(session, task);
	ptrace(PTRACE_DETACH, tid, 0, 0);
}

/* Whichever thread calls exec takes over the id of the first, which has ended without a word. */
static struct task *take_over_id(struct session *session, struct task *first)
{
	const struct moment at = moment_of(first, clock_ns());
	unsigned long former = at.tid;
	struct task *task;

	/* The kernel takes no request for that id until this stop has been waited for. */
	waitpid((pid_t)at.tid, NULL, __WALL | WNOHANG);
	ptrace(PTRACE_GETEVENTMSG, at.tid, 0, &former);
	if (former == at.tid || !(task = tasks_find(&session->tasks, (uint32_t)former)))
		return first;
	/* Their files in /proc now tell of the other thread, or of none. */
	vec_release(&traced_of(first)->waits.site);
	vec_release(&traced_of(task)->waits.site);
	tasks_end(&session->tasks, first, at.time);
	tasks_end(&session->tasks, task, at.time);
	task = tasks_adopt(&session->tasks, at);
	looks_begin(task, at.time, false);
	return task;
}

static void take_exec(struct session *session, struct task *task)
{
	struct objection objection =
		rights_objection(intern_printf("/proc/%u/exe", task->files.tid));

	task = take_over_id(session, task);
	procfs_close(&task->files);
	tasks_rename(&session->tasks, task, clock_ns(), procfs_name(task->files.tid), true);
	if (objection.why)
		let_go_of(session, task, objection);
	else
		resume(task, 0);
}

static void take_call_stop(struct session *session, struct task *task)
{
	struct mend *mend = &traced_of(task)->mend;

	if (mend->is_active &&
	    mend_see_call(mend, task->files.tid, clock_ns(), tracer.is_letting_go))
		looks_take_mended(session, task);
	resume(task, 0);
}

/* A signal that one thread takes may have woken others, whose calls then fail for that reason. */
static void explain_failures(struct session *session, const struct process *process)
{
	vec_each_ptr(task, &session->tasks.live)
		if (task->process == process)
			traced_of(task)->mend.unexplained = 0;
}

static void take_any_stop(struct session *session, struct task *task, int status)
{
	int event = status >> EVENT_SHIFT, signal_number = status & 0xff;

	if (event == PTRACE_EVENT_EXEC) {
		take_exec(session, task);
	} else if (event == PTRACE_EVENT_STOP && signal_number != SIGTRAP) {
		take_group_stop(session, task);
	} else if (status == SYSTEM_CALL_STOP) {
		take_call_stop(session, task);
	} else {
		if (!event && task->process->threads > 1)
			explain_failures(session, task->process);
		/* A fork is reported from inside its call, whose time a sample may well be of. */
		if (!event || event == PTRACE_EVENT_STOP || traced_of(task)->asked == ASKED_SAMPLE)
			take_stop(session, task, event ? 0 : signal_number, false);
		resume(task, event ? 0 : signal_number);
	}
}

/*
 * Reaping a process sends its parent SIGCHLD. That may wake one thread and be taken by another, and
 * the first would return EINTR with no stop at which to mend it. So each is given one.
 */
static void guard_parent(struct session *session, uint32_t pid)
{
	const struct task *parent =
		tasks_find(&session->tasks, (uint32_t)status_number(procfs_status(pid), "PPid"));
	struct standstill where;

	if (!parent || parent->process->threads < 2 || !ignores(parent->files.tid, SIGCHLD))
		return;
	vec_each_ptr(task, &session->tasks.live) {
		const struct traced *traced = traced_of(task);

		if (task->process == parent->process && !traced->mend.is_active &&
		    (procfs_state(&task->files, &where) == THREAD_RUNS ||
		     (call_fate(where.call) == CALL_FRAGILE && traced->blocked_since)))
			looks_ask(task, ASKED_STOP, clock_ns());
	}
}

static void take_end(struct session *session, struct task *task, pid_t tid)
{
	if (tid == session->command.pid)
		session->end = clock_ns();
	if (task && task->process->pid == (uint32_t)tid)
		guard_parent(session, (uint32_t)tid);
	if (task)
		end_task(session, task);
	command_reap(&session->command, tid);
}

/* False if there was none. A stop is not waited for but only looked at, so our death loses no
 * signal. */
static bool take_next(struct session *session)
{
	struct task *task;
	siginfo_t info;

	if (!command_next_child(&info))
		return false;
	task = tasks_find(&session->tasks, (uint32_t)info.si_pid);
	if (info.si_code != CLD_TRAPPED && info.si_code != CLD_STOPPED)
		take_end(session, task, info.si_pid);
	else
		take_any_stop(session, task ? task : add_newborn(session, (uint32_t)info.si_pid),
			      info.si_status);
	return true;
}

/* Stops the threads whose mended calls have timed out. Returns the next such time, if before
 * `next`. */
static uint64_t enforce_deadlines(struct session *session, uint64_t now, uint64_t next)
{
	vec_each_ptr(task, &session->tasks.live) {
		const struct mend *mend = &traced_of(task)->mend;

		if (mend->is_active && mend->deadline <= now)
			looks_ask(task, ASKED_STOP, now);
		else if (mend->is_active)
			next = MIN(next, mend->deadline);
	}
	return next;
}

/* At random intervals, so as not to fall into step with the program. True if a stop is to come. */
static bool tick(struct session *session, uint64_t now)
{
	uint64_t period = MAX(session->file.period, SHORTEST_PERIOD_NS);
	bool has_asked;

	holders_await();
	has_asked = looks_tick(session, tracer.next_tick);
	tracer.next_tick = MAX(tracer.next_tick, now - period / 4) + period / 2 +
			   (uint64_t)(erand48(tracer.random) * (double)period);
	holders_release(tracer.next_tick);
	account_pass(&session->account, now, false);
	datafile_pass(&session->file, now);
	return has_asked;
}

/*
 * A thread on another CPU stops sooner than we could go to sleep and wake up. One that needs our
 * CPU to get there does not, so after a wait in vain we do without for some ticks.
 */
static void await_stop(void)
{
	uint64_t start = clock_ns();
	siginfo_t info;

	if (tracer.ticks_asleep && tracer.ticks_asleep--)
		return;
	while (!command_next_child(&info) && !tracer.ticks_asleep)
		if (clock_ns() - start > AWAKE_NS)
			tracer.ticks_asleep = TICKS_ASLEEP;
}

static void step(struct session *session)
{
	holders_spare_tracer();
	session_wait(session, &(struct pollfd){ 0 }, 1,
		     enforce_deadlines(session, clock_ns(), tracer.next_tick));
	if (clock_ns() >= tracer.next_tick && tick(session, clock_ns()))
		await_stop();
	while (take_next(session) && clock_ns() < tracer.next_tick + session->file.period)
		continue;
}

static int follow(struct session *session, struct moment at)
{
	int error = ptrace(PTRACE_SEIZE, at.tid, 0, OPTIONS) < 0 ? errno : 0;
	struct task *task;

	/* One that was born to a thread of ours is ours already, and will stop by itself. */
	if (error)
		return status_number(procfs_status(at.tid), "TracerPid") ==
				       (uint64_t)syscall(SYS_gettid)
			       ? 0
			       : error;
	task = session->command.pid ? tasks_fork(&session->tasks, at, NULL)
				    : tasks_adopt(&session->tasks, at);
	looks_begin(task, at.time, session->command.pid);
	return 0;
}

static const char *objection_to(const struct session *session)
{
	const char *path =
		text_or(session->command.path, intern_printf("/proc/%u/exe", session->roots.at[0]));
	struct objection objection = rights_objection(path);

	/* Rights are lost only at an exec, which an attached process has behind it. */
	if (!objection.why || (objection.loses_rights && !session->command.pid))
		return NULL;
	return intern_printf("%s %s", session->file.program, objection.why);
}

/* A tracer that has to wait for a CPU finds threads where they gave one up, and keeps them stopped.
 */
static void ask_for_prompt_wakeups(void)
{
	/* The start of a struct sched_attr. From Linux 6.12, a short slice may interrupt a longer
	 * one. */
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t slice, unused[2];
	} schedule = { sizeof(schedule) };

	prctl(PR_SET_TIMERSLACK, 1);
	if (syscall(SYS_sched_getattr, 0, &schedule, sizeof(schedule), 0) < 0 ||
	    schedule.policy != SCHED_OTHER)
		return;
	schedule.slice = SHORTEST_SLICE_NS;
	syscall(SYS_sched_setattr, 0, &schedule, 0);
}

static const char *start(struct session *session)
{
	/* These must not stop us at once, since the traced threads need us to pass theirs on. */
	static const int stops[] = { SIGTSTP, SIGTTIN, SIGTTOU };
	const char *objection = objection_to(session);
	int error;

	if (!registers_are_known)
		return "sampling by ptrace is for x86-64 only";
	if (objection)
		return objection;
	session->tasks.source_bytes = sizeof(struct traced);
	session->account.spare_max = SPARE_PERIODS * session->file.period;
	session->file.waits = session->wall ? WAITS_AS_SAMPLES : WAITS_LEFT_OUT;
	datafile_begin(&session->file);
	modules_write_kernel(&session->file);
	session_catch_signals(session, stops, COUNT_OF(stops));
	if ((error = session_follow_all(session, follow)) && !session->tasks.live.len) {
		session_catch_signals(session, NULL, 0);
		return intern_printf("ptrace is refused (%s)", strerror(error));
	}
	if (error)
		session_warn(session, intern_printf("some threads could not be traced (%s), and "
						    "are in no figure; attach as root",
						    strerror(error)));
	ask_for_prompt_wakeups();
	tracer.next_tick = session->start + session->file.period / 2;
	memcpy(tracer.random, &session->start, sizeof(tracer.random));
	return NULL;
}

/* Whether a thread would be harmed if we went now. It is asked to stop, if it has not been. */
static bool needs_us(struct session *session)
{
	bool found = false;

	vec_each_ptr(task, &session->tasks.live) {
		const struct traced *traced = traced_of(task);

		if (traced->mend.is_active && traced->mend.done)
			looks_ask(task, ASKED_STOP, clock_ns());
		found |= traced->asked != ASKED_NOTHING;
	}
	return found;
}

static uint64_t stop(struct session *session)
{
	uint64_t start = clock_ns();

	tracer.is_letting_go = true;
	while ((take_next(session) || needs_us(session)) && clock_ns() - start < LETTING_GO_NS)
		session_wait(session, &(struct pollfd){ 0 }, 1, clock_ns() + SETTLING_NS);
	vec_each_ptr(task, &session->tasks.live)
		looks_end(session, task, clock_ns());
	return clock_ns();
}

const struct source ptrace_source = { "ptrace", start, step, stop };
