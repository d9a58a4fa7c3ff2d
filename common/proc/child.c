#include "common/proc/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/io/path.h"

enum { LIFELINE_FD = 9, PIPE_BYTES = 1 << 20, NAP_MICROSECONDS = 250 };
enum { INPUT, OUTPUT, ERRORS, LIFELINE, PIPES };

/* Without the variables that change a helper's output or send it to the network. */
static struct strings helper_environment(const char *program)
{
	bool downloads = strcmp(path_base(program), "debuginfod-find") == 0;
	struct strings kept = { 0 };

	for (char **variable = environ; *variable; variable++) {
		struct str text = str_of(*variable);

		if (!str_starts(text, "LC_ALL=") && !str_starts(text, "LLVM_SYMBOLIZER_OPTS=") &&
		    !str_starts(text, "LLVM_ADDR2LINE_OPTS=") &&
		    (downloads || !str_starts(text, "DEBUGINFOD_URLS=")))
			vec_add(&kept, *variable);
	}
	vec_add(&kept, "LC_ALL=C");
	if (!getenv("GLIBC_TUNABLES")) /* fewer page faults while loading debug information */
		vec_add(&kept,
			"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304");
	vec_add(&kept, NULL);
	return kept;
}

/*
 * The child holds the reading end of a pipe that nobody writes to. Signal-driven I/O makes the
 * hang-up of that pipe a SIGKILL for the child's group, which covers even our own SIGKILL.
 */
static void arm_lifeline(int reading_end, pid_t group)
{
	fcntl(reading_end, F_SETOWN, -group);
	fcntl(reading_end, F_SETSIG, SIGKILL);
	fcntl(reading_end, F_SETFL, O_ASYNC);
}

static void hand_over(int fd, int number)
{
	dup2(fd, number);
	fcntl(number, F_SETFD, 0);
}

/* Runs in the child, in its parent's memory: system calls only. Returns an errno value. */
static int become(char **arguments, char **environment, int pipes[PIPES][2])
{
	setpgid(0, 0);
	arm_lifeline(pipes[LIFELINE][0], getpid());
	hand_over(pipes[INPUT][0], STDIN_FILENO);
	hand_over(pipes[OUTPUT][1], STDOUT_FILENO);
	hand_over(pipes[ERRORS][1], STDERR_FILENO);
	hand_over(pipes[LIFELINE][0], LIFELINE_FD);
	execve(arguments[0], arguments, environment);
	return errno;
}

/* Not posix_spawn: the child must arm its lifeline itself, or an early kill would miss it. */
static int spawn(pid_t *pid, const struct strings *argv, int pipes[PIPES][2])
{
	struct strings environment = helper_environment(argv->at[0]);
	char **arguments = allocate(argv->len + 1, sizeof(*arguments));
	volatile int error = 0;
	pid_t started;

	memcpy(arguments, argv->at, argv->len * sizeof(*arguments));
	/* NOLINTBEGIN(clang-analyzer-*fork) */
	started = vfork();
	if (started == 0) {
		error = become(arguments, (char **)environment.at, pipes);
		_exit(EXIT_FAILURE);
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	if (started < 0)
		error = errno;
	else if (error)
		waitpid(started, NULL, 0);
	else
		*pid = started;
	dispose(arguments);
	vec_release(&environment);
	return error;
}

static void close_once(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static void close_ours(struct child *child)
{
	child_close_input(child);
	close_once(&child->output);
	close_once(&child->errors);
	close_once(&child->lifeline);
}

int child_start(struct child *child, const struct strings *argv)
{
	int pipes[PIPES][2] = { { -1, -1 }, { -1, -1 }, { -1, -1 }, { -1, -1 } };
	int error = 0;

	for (int i = 0; i < PIPES && !error; i++)
		error = pipe2(pipes[i], O_CLOEXEC) < 0 ? errno : 0;
	*child = (struct child){ 0,
				 pipes[INPUT][1],
				 pipes[OUTPUT][0],
				 pipes[ERRORS][0],
				 pipes[INPUT][0],
				 pipes[LIFELINE][1] };
	if (!error)
		error = spawn(&child->pid, argv, pipes);
	if (!error) {
		fcntl(child->input, F_SETFL, O_NONBLOCK);
		fcntl(child->output, F_SETFL, O_NONBLOCK);
		fcntl(child->errors, F_SETFL, O_NONBLOCK);
		fcntl(child->output, F_SETPIPE_SZ, PIPE_BYTES);
	}
	close_once(&pipes[OUTPUT][1]);
	close_once(&pipes[ERRORS][1]);
	close_once(&pipes[LIFELINE][0]);
	if (error)
		close_ours(child);
	return error;
}

void child_close_input(struct child *child)
{
	close_once(&child->input);
	close_once(&child->input_reader);
}

static bool has_exited(pid_t pid)
{
	siginfo_t info = { 0 };

	/* WNOWAIT keeps the pid, and so the group's id, from being reused before the kill. */
	return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

int child_finish(struct child *child, int grace_ms)
{
	int status = 0;

	child_close_input(child);
	for (int naps = grace_ms * 1000 / NAP_MICROSECONDS; naps > 0 && !has_exited(child->pid);
	     naps--)
		usleep(NAP_MICROSECONDS);
	kill(-child->pid, SIGKILL);
	while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	close_ours(child);
	return status;
}
