#include "common/proc/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/proc/family.h"
#include "common/proc/program.h"

enum { EXIT_CANNOT_RUN = 127 };

/* A killed recorder must leave no command running. */
static _Noreturn void become(const struct strings *argv, int gate, int report)
{
	char go;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (read(gate, &go, 1) == 1)
		execvp(argv->at[0], (char *const *)argv->at);
	_exit(write(report, &errno, sizeof(errno)) < 0 ? EXIT_FAILURE : EXIT_CANNOT_RUN);
}

bool command_has_children(void)
{
	siginfo_t info;

	return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/* Passes signals on to the child, and ends as it does. */
static _Noreturn void stand_by(pid_t child, const sigset_t *heard)
{
	siginfo_t info;
	int status;

	while (waitpid(child, &status, WNOHANG) == 0)
		if (sigwaitinfo(heard, &info) > 0 && !family_was_told(info.si_code))
			kill(child, info.si_signo);
	_exit(family_status(status));
}

/*
 * A shell that execs us leaves us its children, and the time and memory of those that have ended.
 * They would pass for the command's, so we then go on in a new process, which has neither.
 */
static void leave_inheritance(void)
{
	sigset_t heard, before;
	struct rusage usage;
	pid_t child;

	getrusage(RUSAGE_CHILDREN, &usage);
	if (!usage.ru_maxrss && !command_has_children())
		return;
	heard = family_block_signals(&before);
	if ((child = fork()) > 0)
		stand_by(child, &heard);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &before, NULL);
}

int command_start(struct command *command, const struct strings *argv)
{
	int gate[2], report[2];

	if (!(command->path = program_require(argv->at[0])))
		return -1;
	leave_inheritance();
	/* What the command leaves behind becomes our child, so that its time is counted. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (pipe2(gate, O_CLOEXEC) < 0 || pipe2(report, O_CLOEXEC | O_NONBLOCK) < 0 ||
	    (command->pid = fork()) < 0)
		return msg_error("cannot start a process: %s; check the limits of ulimit -a",
				 strerror(errno));
	if (command->pid == 0) {
		close(gate[1]);
		become(argv, gate[0], report[1]);
	}
	close(gate[0]);
	close(report[1]);
	command->gate = gate[1];
	command->report = report[0];
	return 0;
}

void command_let_go(struct command *command)
{
	if (write(command->gate, "", 1) < 0)
		kill(command->pid, SIGKILL);
	close(command->gate);
}

int command_check_exec(const struct command *command)
{
	int error;

	if (read(command->report, &error, sizeof(error)) == sizeof(error))
		return msg_error("%s: cannot run it: %s; check that it is a program for this "
				 "machine, or a script whose #! line names one",
				 command->path, strerror(error));
	return 0;
}

void command_interrupt(struct command *command, int signal_number, int si_code)
{
	if (!command->interrupted && !family_was_told(si_code) && !command->has_ended)
		kill(command->pid, signal_number);
	if (family_insists(&command->interrupted))
		family_signal(getpid(), SIGKILL);
}

bool command_next_child(siginfo_t *info)
{
	info->si_pid = 0;
	return waitid(P_ALL, 0, info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 && info->si_pid;
}

void command_reap(struct command *command, pid_t pid)
{
	int status;

	if (waitpid(pid, &status, __WALL) != pid || pid != command->pid)
		return;
	command->has_ended = true;
	command->status = family_status(status);
}

static uint64_t nanoseconds_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

struct spent command_spent(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_CHILDREN, &usage);
	return (struct spent){ nanoseconds_of(usage.ru_utime), nanoseconds_of(usage.ru_stime),
			       (uint64_t)usage.ru_maxrss * 1024 };
}
