#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/msg.h"

void process_prepare(void)
{
	/* Opened the wrong way round, so that using one still fails. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
	/* Under a parent that ignores it, no child would leave a status. */
	signal(SIGCHLD, SIG_DFL);
}

static _Noreturn void give_up(const char *action)
{
	msg_print("cannot %s: %s; check the limits of ulimit -a", action, strerror(errno));
	exit(EXIT_FAILURE);
}

pid_t process_fork(void)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		give_up("start a process");
	if (child == 0) {
		signal(SIGTERM, SIG_DFL);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		if (getppid() != parent)
			_exit(EXIT_FAILURE);
	}
	return child;
}

void process_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC) < 0)
		give_up("make a pipe");
}

static _Noreturn void become(const struct stage *stage, struct standard_fds fds)
{
	const char *path = program_path(stage->program);
	struct strings argv = { 0 };
	sigset_t none;

	vec_add(&argv, path);
	vec_each(argument, &stage->args)
		vec_add(&argv, *argument);
	vec_add(&argv, NULL);
	dup2(fds.input, STDIN_FILENO);
	dup2(fds.output, STDOUT_FILENO);
	dup2(fds.errors, STDERR_FILENO);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execv(path, (char **)argv.at);
	msg_print("%s: cannot run it: %s; install it again", path, strerror(errno));
	_exit(EXIT_FAILURE);
}

pid_t process_start(const struct stage *stage, struct standard_fds fds)
{
	pid_t child = process_fork();

	if (child == 0)
		become(stage, fds);
	return child;
}

const char *process_fd_path(int fd)
{
	return intern_printf("/dev/fd/%d", fd);
}

int process_wait(pid_t pid)
{
	int status;

	return waitpid(pid, &status, 0) == pid ? family_status(status) : EXIT_FAILURE;
}

void process_die_of(int signal_number)
{
	sigset_t set;

	signal(signal_number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, signal_number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(signal_number);
	_exit(SIGNALLED + signal_number);
}

/* Unlike SIG_IGN, a handler is not inherited by the stages. */
static void carry_on(int signal_number)
{
	(void)signal_number;
}

void process_outlive_interrupt(void)
{
	sigaction(SIGINT, &(struct sigaction){ .sa_handler = carry_on, .sa_flags = SA_RESTART },
		  NULL);
}
