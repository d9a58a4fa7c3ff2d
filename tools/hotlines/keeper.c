/*
 * The command must stay in our process group to use the terminal, so no group can be killed.
 * Instead a process between us and the recorder, the keeper, adopts the command's orphans. It
 * outlives even our SIGKILL, and then ends everything below itself.
 */
#include "keeper.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/proc/pool.h"
#include "process.h"

enum { GRACE_MS = 2000, GIVE_UP_MS = 3000, NAP_MICROSECONDS = 10000 };

/* 0 if it has none, or has gone. */
static pid_t parent_of(pid_t pid)
{
	char text[256];
	const char *name_end;
	FILE *file;

	snprintf(text, sizeof(text), "/proc/%d/stat", pid);
	if (!(file = fopen(text, "re")))
		return 0;
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	name_end = strrchr(text, ')');
	return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static bool is_descendant(pid_t pid)
{
	while (pid > 1)
		if ((pid = parent_of(pid)) == getpid())
			return true;
	return false;
}

static void signal_descendants(int signal_number)
{
	DIR *processes = opendir("/proc");
	uint64_t pid;

	if (!processes)
		return;
	for (const struct dirent *entry; (entry = readdir(processes));)
		if (str_to_dec(str_of(entry->d_name), &pid) && is_descendant((pid_t)pid))
			kill((pid_t)pid, signal_number);
	closedir(processes);
}

static void end_descendants(void)
{
	uint64_t start = clock_ms();
	pid_t ended;

	signal_descendants(SIGTERM);
	while ((ended = waitpid(-1, NULL, WNOHANG)) >= 0 && clock_ms() - start < GIVE_UP_MS) {
		if (clock_ms() - start > GRACE_MS)
			signal_descendants(SIGKILL);
		if (!ended)
			usleep(NAP_MICROSECONDS);
	}
}

/* A signal that we were told to ignore, as by nohup, stays ignored. */
static sigset_t signals_to_hear(void)
{
	static const int signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	struct sigaction action;
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&set, signals[i]);
	return set;
}

struct ending {
	int status;       /* the child's, if it has ended */
	int fatal_signal; /* or the signal that tells us to end */
	bool interrupted;
};

static struct ending watch(pid_t child)
{
	sigset_t heard = signals_to_hear();
	struct ending ending = { 0 };
	siginfo_t info;
	int status;

	sigprocmask(SIG_BLOCK, &heard, NULL);
	while (!ending.fatal_signal) {
		int got = sigwaitinfo(&heard, &info);

		if (got == SIGINT) {
			ending.interrupted = true;
			if (info.si_code == SI_USER) /* a terminal has told the child too */
				kill(child, SIGINT);
		} else if (got > 0 && got != SIGCHLD) {
			ending.fatal_signal = got;
		}
		for (pid_t ended; got == SIGCHLD && (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
			if (ended == child) {
				ending.status = process_status(status);
				return ending;
			}
		}
	}
	return ending;
}

static _Noreturn void keep(const struct stage *recorder)
{
	const struct standard_fds fds = { STDIN_FILENO, STDERR_FILENO, STDERR_FILENO };
	struct ending ending;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	ending = watch(process_start(recorder, fds));
	if (ending.fatal_signal)
		end_descendants();
	_exit(ending.fatal_signal ? SIGNALLED + ending.fatal_signal : ending.status);
}

int keeper_run(const struct stage *recorder, bool *interrupted)
{
	sigset_t heard = signals_to_hear(), before;
	struct ending ending;
	pid_t keeper;

	sigprocmask(SIG_BLOCK, &heard, &before);
	if ((keeper = process_fork()) == 0)
		keep(recorder);
	ending = watch(keeper);
	if (ending.fatal_signal) {
		kill(keeper, SIGTERM);
		process_wait(keeper);
		process_die_of(ending.fatal_signal);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	*interrupted = ending.interrupted;
	return ending.status;
}
