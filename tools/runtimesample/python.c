/*
 * Python: one py-spy for each process, as soon as it is seen to be Python. py-spy's own way of
 * following subprocesses gives up on one that becomes Python late, as through pyenv's scripts.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/group.h"
#include "common/base/msg.h"
#include "common/cost/origin.h"
#include "common/proc/family.h"
#include "session.h"

/* py-spy fails on an interpreter that has not yet set itself up. */
enum { TRIES_MAX = 4, LOG_BYTES = 512, TICKS_BETWEEN_LOOKS = 10 };

struct spy {
	pid_t subject, pid; /* its own is 0 unless it runs */
	int log;
	unsigned tries, ticks;
	bool is_native; /* it stops the threads, to unwind their native frames too */
	uint64_t since; /* when it began to sample, or 0 */
};

static GROUPS(struct spy) spies;

static bool needs_permission(void)
{
	int fd = open("/proc/sys/kernel/yama/ptrace_scope", O_RDONLY | O_CLOEXEC);
	char scope = 0;
	bool is_limited = read(fd, &scope, 1) == 1 && scope == '1';

	close(fd);
	return is_limited && geteuid() != 0;
}

static int prepare(const struct session *session)
{
	if (session->attached || !needs_permission())
		return 0;
	setenv("RUNTIMESAMPLE_PID", intern_printf("%d", getpid()), 1);
	return program_preload("libtraceable.so", session->folder);
}

/* Whether it has loaded a library that was not installed from elsewhere. */
static bool has_own_extension(pid_t pid)
{
	int maps = open(intern_printf("/proc/%d/maps", pid), O_RDONLY | O_CLOEXEC);
	struct buf text = { 0 };
	struct str rest;
	bool found = false;
	ssize_t got;

	while ((got = read(maps, buf_room(&text, BUFSIZ), BUFSIZ)) > 0)
		text.len += (size_t)got;
	close(maps);
	for (rest = buf_view(&text); rest.len && !found;) {
		struct str line = str_cut(&rest, '\n');
		size_t start = str_find(line, "/");

		if (start == NOT_FOUND || !str_ends(line, ".so") ||
		    str_has(line, "/lib-dynload/") || str_has(line, "/lib/hotlines/"))
			continue;
		const struct dso dso = { .path = intern(str_from(line, start)) };

		found = !dso_is_system(&dso) && !dso_is_runtime(&dso);
	}
	buf_release(&text);
	return found;
}

static void start(const struct session *session, struct spy *spy)
{
	const char *argv[] = { "py-spy",
			       "record",
			       "--format=speedscope",
			       "--full-filenames",
			       intern_printf("--pid=%d", spy->subject),
			       intern_printf("--rate=%" PRIu64, session->freq),
			       intern_printf("--output=%s/%d-%d-%u.json", session->folder,
					     spy->subject, spy->subject, spy->tries),
			       spy->is_native ? "--native" : "--nonblocking",
			       session->mode == MODE_WALL ? "--idle" : NULL,
			       NULL };

	if (spy->tries++)
		close(spy->log);
	spy->log = session_create(session, intern_printf("%d.log", spy->subject));
	spy->pid = MAX(helper_start(argv, spy->log, spy->log), 0);
}

/* Stopping the threads slows them, by much on a busy machine, so it waits until there is cause. */
static void go_native(const struct session *session, struct spy *spy)
{
	if (!session->may_stop || spy->is_native || !spy->since ||
	    spy->ticks++ % TICKS_BETWEEN_LOOKS || !has_own_extension(spy->subject))
		return;
	kill(spy->pid, SIGINT);
	waitpid(spy->pid, NULL, 0);
	spy->is_native = true;
	start(session, spy);
}

/* Valid until the next call. */
static struct str log_of(const struct spy *spy)
{
	static char text[LOG_BYTES];

	return (struct str){ text, (size_t)MAX(pread(spy->log, text, sizeof(text), 0), 0) };
}

static void consider(const struct session *session, pid_t pid)
{
	struct spy *spy = group_of(&spies, KEY(pid), pid);

	if (spy->pid || spy->since || spy->tries >= TRIES_MAX ||
	    runtime_of_process((uint64_t)pid) != session->runtime)
		return;
	start(session, spy);
}

static void watch(const struct session *session, pid_t root)
{
	struct family family = family_below(root);

	vec_each(spy, &spies) {
		if (!spy->pid)
			continue;
		if (!spy->since && str_has(log_of(spy), "Sampling process"))
			spy->since = clock_ns();
		if (waitpid(spy->pid, NULL, WNOHANG) == 0) {
			go_native(session, spy);
			continue;
		}
		spy->pid = 0;
		if (spy->since)
			close(spy->log);
	}
	consider(session, root);
	vec_each(relative, &family)
		consider(session, relative->pid);
	vec_release(&family);
}

static void finish(const struct session *session)
{
	(void)session;
	vec_each(spy, &spies)
		if (spy->pid)
			kill(spy->pid, spy->since ? SIGINT : SIGKILL);
	vec_each(spy, &spies) {
		struct str log;

		if (spy->pid)
			waitpid(spy->pid, NULL, 0);
		if (spy->since || spy->tries < TRIES_MAX)
			continue;
		log = str_trim(log_of(spy));
		log = str_cut(&log, '\n');
		msg_warn("py-spy could not sample process %d: %.*s", spy->subject, STR_SHOWN(log));
	}
}

static uint64_t since(uint64_t pid)
{
	const struct spy *spy = group_find(&spies, KEY(pid));

	return spy ? spy->since : 0;
}

const struct sampler python_sampler = { "python", ".json", "prof2tsv", 200,    TIMING_ORDER,
					prepare,  watch,   NULL,       finish, since };
