#include "events.h"

#include <time.h>
#include <unistd.h>

#include "records.h"
#include "rings.h"
#include "wakeups.h"

enum { DRAIN_NS = 20000000 };
/* A deeper stack goes on by frame pointer. The larger copy needs rings that hold enough of them. */
enum { SMALL_COPY = 16 << 10, LARGE_COPY = 48 << 10, COPIES_A_RING_MIN = 64 };

static struct rings rings;

static uint32_t copy_bytes(const struct session *session)
{
	uint64_t in_a_drain = DRAIN_NS / session->file.period;

	return !session->wall && rings.wanted_bytes / LARGE_COPY >=
					 MAX(COPIES_A_RING_MIN, 3 * in_a_drain)
		       ? LARGE_COPY
		       : SMALL_COPY;
}

static struct perf_event_attr sampling_attr(const struct session *session)
{
	struct perf_event_attr attr = perf_events_clock(!session->account.misses_kernel);

	attr.sample_period = session->file.period;
	attr.sample_type = SAMPLE_FIELDS;
	if (ALL_REGISTERS) {
		attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		attr.sample_regs_user = ALL_REGISTERS;
		attr.sample_stack_user = copy_bytes(session);
	}
	attr.disabled = attr.enable_on_exec = session->command.pid != 0;
	attr.inherit = attr.sample_id_all = attr.use_clockid = attr.watermark = 1;
	attr.clockid = CLOCK_MONOTONIC;
	attr.wakeup_watermark = (uint32_t)MIN(rings.wanted_bytes / 4, 1 << 20);
	return attr;
}

/* A thread that waits all through the recording leaves no switch, and so no stack. */
static void note_wait(struct session *session, struct task *task)
{
	const struct moment at = moment_of(task, session->start);
	struct standstill where;

	datafile_watch(&session->file, at.tid);
	if (!ALL_REGISTERS || procfs_state(&task->files, &where) != THREAD_STANDS)
		return;
	stacks_begin(&session->stacks, MARK_COUNT);
	session->stacks.ends[stacks_add_standing(&session->stacks, task, at.time, where)]++;
	datafile_sample(&session->file, WAIT_EVENT, at, 1, &session->stacks.chain);
	datafile_switch(&session->file, at, PERF_RECORD_MISC_SWITCH_OUT);
}

static void take(void *session, enum lane lane, struct str record)
{
	if (lane == LANE_WAKEUPS)
		wakeups_take(session, record);
	else
		records_take(session, record);
}

static int follow(struct session *session, struct moment at)
{
	struct perf_event_attr clock = sampling_attr(session), switches = clock;
	struct task *task;
	int error;

	/* A thread that was born to one that we follow has its events already. */
	rings_drain(&rings, clock_ns(), take, session);
	if (tasks_find(&session->tasks, at.tid))
		return 0;
	clock.mmap = clock.mmap2 = clock.comm = clock.comm_exec = clock.task = 1;
	clock.context_switch = 1;
	switches.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	switches.sample_period = 1;
	error = rings_add(&rings, LANE_SAMPLES, clock, at.tid);
	if (!error && session->wall && !session->account.misses_kernel)
		error = rings_add(&rings, LANE_SAMPLES, switches, at.tid);
	if (error)
		return error;
	if (session->command.pid) {
		tasks_fork(&session->tasks, at, NULL);
		return 0;
	}
	task = tasks_adopt(&session->tasks, at);
	if (session->wall)
		note_wait(session, task);
	return 0;
}

static const char *start(struct session *session)
{
	int error = perf_events_refusal(false);

	if (!error) {
		rings.cpus = (size_t)MAX(sysconf(_SC_NPROCESSORS_CONF), 1);
		rings.wanted_bytes = rings_affordable(rings.cpus);
		session->account.misses_kernel = perf_events_refusal(true) != 0;
		session->tasks.source_bytes = sizeof(struct switched);
		session->file.waits = session->wall ? WAITS_AS_SWITCHES : WAITS_LEFT_OUT;
		datafile_begin(&session->file);
		modules_write_kernel(&session->file);
		if (session->wall && !session->account.misses_kernel) {
			wakeups_start(session, &rings);
			session->account.window.start = session->start =
				clock_ns(); /* that took a while */
		}
		error = session_follow_all(session, follow);
	}
	if (!error)
		return NULL;
	rings_release(&rings);
	return intern_printf("perf events are refused (%s)", strerror(error));
}

static void take_all(struct session *session)
{
	uint64_t now = clock_ns();

	rings_drain(&rings, now, take, session);
	records_settle(session, now);
	account_pass(&session->account, now, false);
	datafile_pass(&session->file, now);
}

/* The account of a process that has ended can still be read, until it is reaped. */
static void step(struct session *session)
{
	siginfo_t ended;

	session_wait(session, rings.polled.at, rings.polled.len, clock_ns() + DRAIN_NS);
	while (command_next_child(&ended)) {
		if (ended.si_pid == session->command.pid)
			session->end = clock_ns();
		take_all(session);
		command_reap(&session->command, ended.si_pid);
	}
	take_all(session);
}

/* Closing the events can take the kernel a tenth of a second, which is no part of the recording. */
static uint64_t stop(struct session *session)
{
	uint64_t time;

	take_all(session);
	time = clock_ns();
	wakeups_stop(session);
	rings_release(&rings);
	return time;
}

const struct source events_source = { "events", start, step, stop };
