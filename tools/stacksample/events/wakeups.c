#include "wakeups.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common/base/cursor.h"
#include "common/base/group.h"
#include "common/binary/waking.h"

#define FIRST_PID_NAMESPACE 0xeffffffcU /* its inode */
#define LONGEST_EXIT_NS UINT64_C(5000000000)
enum { KERNEL_FRAMES = 32 };

static struct {
	uint64_t id, lost;
	struct signs signs;
	bool in_namespace;
	GROUPS(struct moment) by_kernel_tid; /* there: the thread that last had each */
	GROUPS(struct moment) exits;         /* by tid */
} wakeups;

/* A tracefs that is mounted nowhere, and so is gone with its descriptor; or -1. */
static int open_own_tracefs(void)
{
#ifdef SYS_fsopen
	enum { CLOSE_ON_EXEC = 1, CONFIG_CREATE = 6 };
	int context = (int)syscall(SYS_fsopen, "tracefs", CLOSE_ON_EXEC), root = -1;

	if (context < 0)
		return -1;
	if (syscall(SYS_fsconfig, context, CONFIG_CREATE, NULL, NULL, 0) == 0)
		root = (int)syscall(SYS_fsmount, context, CLOSE_ON_EXEC, 0);
	close(context);
	return root;
#else
	return -1;
#endif
}

/* Closes `root`, which may be -1. Returns 0 if it has no such tracepoint. */
static uint64_t id_below(int root, const char *name)
{
	int fd = root < 0 ? -1
			  : openat(root, intern_printf("events/sched/%s/id", name),
				   O_RDONLY | O_CLOEXEC);
	char bytes[32];
	ssize_t got = fd < 0 ? 0 : read(fd, bytes, sizeof(bytes));
	struct str text = { bytes, (size_t)MAX(got, 0) };
	uint64_t id;

	if (fd >= 0)
		close(fd);
	if (root >= 0)
		close(root);
	return str_take_dec(&text, &id) ? id : 0;
}

static uint64_t tracepoint_id(const char *name)
{
	static const char *const places[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		uint64_t id = id_below(open(places[i], O_PATH | O_CLOEXEC), name);

		if (id)
			return id;
	}
	return id_below(open_own_tracefs(), name);
}

static int listen_to(struct rings *rings, uint64_t id, bool with_chain)
{
	const struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW,
		.exclude_callchain_kernel = !with_chain,
		.exclude_callchain_user = 1,
		.sample_max_stack = KERNEL_FRAMES,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.watermark = 1,
		.wakeup_watermark = (uint32_t)(rings_bytes(rings, LANE_WAKEUPS) / 4),
	};

	return id ? rings_add(rings, LANE_WAKEUPS, attr, EVERY_THREAD) : ENOENT;
}

void wakeups_start(struct session *session, struct rings *rings)
{
	struct stat namespace;
	int error;

	wakeups.in_namespace = stat("/proc/self/ns/pid", &namespace) == 0 &&
			       namespace.st_ino != FIRST_PID_NAMESPACE;
	wakeups.id = tracepoint_id("sched_waking");
	if (wakeups.id)
		signs_load(&wakeups.signs, NULL, NULL, 0);
	error = listen_to(rings, wakeups.id, true);
	/* A thread's switch has both of its ids, and comes before its wake-up. */
	if (!error && wakeups.in_namespace)
		error = listen_to(rings, tracepoint_id("sched_switch"), false);
	if (error)
		session_warn(
			session,
			intern_printf("the tracepoint sched:sched_waking cannot be recorded (%s), "
				      "so waits have no causes; record as root, or with --sampler "
				      "ptrace for those of mutexes and joins",
				      strerror(error)));
}

void wakeups_note_exit(struct moment at)
{
	if (wakeups.id)
		*group_of(&wakeups.exits, KEY(at.tid), 0) = at;
}

/* Gives the waker the ids that it was recorded under: at its very end, the kernel has none. */
static bool find_waker(const struct session *session, uint32_t tid, struct moment *waker)
{
	const struct task *task = tasks_find(&session->tasks, tid);
	const struct moment *exit = group_find(&wakeups.exits, KEY(tid));

	if (task)
		*waker = moment_of(task, waker->time);
	else if (exit && waker->time - exit->time < LONGEST_EXIT_NS)
		*waker = (struct moment){ exit->pid, exit->tid, waker->time };
	else
		return false;
	return true;
}

static uint32_t own_tid(uint32_t kernel_tid)
{
	const struct moment *known;

	if (!wakeups.in_namespace)
		return kernel_tid;
	known = group_find(&wakeups.by_kernel_tid, KEY(kernel_tid));
	return known ? known->tid : 0;
}

static void learn_tid(const struct session *session, uint32_t kernel_tid, struct moment current)
{
	if (current.tid != UINT32_MAX &&
	    (own_tid(kernel_tid) || tasks_find(&session->tasks, current.tid)))
		*group_of(&wakeups.by_kernel_tid, KEY(kernel_tid), 0) = current;
}

static void take_sample(struct session *session, struct cursor *cursor)
{
	struct moment current;
	struct str chain, raw;
	const struct task *woken;
	struct waking waking;
	enum waker by;
	bool is_known;

	cursor_u64(cursor); /* the IP */
	current.pid = cursor_u32(cursor);
	current.tid = cursor_u32(cursor);
	current.time = cursor_u64(cursor);
	chain = cursor_take_array(cursor, cursor_u64(cursor), 8);
	raw = cursor_take(cursor, cursor_u32(cursor));
	is_known = waking_decode(raw, &waking) && number_at(raw, 0, 2) == wakeups.id;
	if (wakeups.in_namespace)
		learn_tid(session, waking.current, current);
	woken = is_known ? tasks_find(&session->tasks, own_tid(waking.woken)) : NULL;
	if (!woken)
		return;
	by = waking_by(&waking, &wakeups.signs, chain,
		       find_waker(session, own_tid(waking.current), &current));
	datafile_wake(&session->file, moment_of(woken, current.time), by,
		      by == WAKER_THREAD ? current : (struct moment){ 0 });
}

void wakeups_take(struct session *session, struct str record)
{
	struct cursor cursor = cursor_over(str_from(record, sizeof(struct perf_event_header)));
	uint64_t type = number_at(record, 0, 4);

	if (type == PERF_RECORD_SAMPLE)
		take_sample(session, &cursor);
	else if (type == PERF_RECORD_LOST)
		wakeups.lost += word_at(cursor.left, 1);
}

void wakeups_stop(struct session *session)
{
	if (wakeups.lost)
		session_warn(session,
			     intern_printf("%" PRIu64
					   " of the machine's wake-ups were lost, so some "
					   "waits may have no cause; record on a quieter machine",
					   wakeups.lost));
}
