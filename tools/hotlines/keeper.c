/*
 * The command must stay in our process group to use the terminal, so no group can be killed.
 * Instead a process between us and the recorder, the keeper, adopts the command's orphans. It
 * outlives even our SIGKILL, and then ends everything below itself.
 */
#include "keeper.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

struct ending {
	int status; /* the child's, if it has ended */
	bool was_killed;
	int fatal_signal;     /* or the signal that tells us to end */
	uint64_t interrupted; /* the time of the first Ctrl-C, or 0 */
};

/* The first is the command's to handle. A second ends what the recorder has started. */
static void interrupt(struct ending *ending, pid_t child, const siginfo_t *info, bool is_recorder)
{
	if (family_insists(&ending->interrupted) && is_recorder)
		family_signal(child, SIGKILL);
	if (!family_was_told(info->si_code))
		kill(child, SIGINT);
}

static struct ending watch(pid_t child, bool is_recorder)
{
	const sigset_t heard = family_block_signals(NULL);
	struct ending ending = { 0 };
	siginfo_t info;
	int status;

	while (!ending.fatal_signal) {
		int got = sigwaitinfo(&heard, &info);

		if (got == SIGINT)
			interrupt(&ending, child, &info, is_recorder);
		else if (got > 0 && got != SIGCHLD)
			ending.fatal_signal = got;
		for (pid_t ended; got == SIGCHLD && (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
			if (ended == child) {
				ending.status = family_status(status);
				ending.was_killed = WIFSIGNALED(status);
				return ending;
			}
		}
	}
	return ending;
}

static _Noreturn void keep(const struct stage *recorder, bool leaves_nothing)
{
	const struct standard_fds fds = { STDIN_FILENO, STDERR_FILENO, STDERR_FILENO };
	struct ending ending;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	/* runtimesample has stacksample below it, which ends the command at a second Ctrl-C. */
	ending = watch(process_start(recorder, fds), recorder->program != RUNTIMESAMPLE);
	if (ending.fatal_signal || ending.was_killed || leaves_nothing)
		family_end();
	_exit(ending.fatal_signal ? SIGNALLED + ending.fatal_signal : ending.status);
}

int keeper_run(const struct stage *recorder, bool leaves_nothing, int *heard_signal)
{
	sigset_t before;
	struct ending ending;
	pid_t keeper;

	family_block_signals(&before);
	if ((keeper = process_fork()) == 0)
		keep(recorder, leaves_nothing);
	ending = watch(keeper, false);
	if (ending.fatal_signal) {
		kill(keeper, SIGTERM);
		process_wait(keeper);
	} else {
		sigprocmask(SIG_SETMASK, &before, NULL);
	}
	*heard_signal = ending.fatal_signal ? ending.fatal_signal : ending.interrupted ? SIGINT : 0;
	return ending.status;
}
