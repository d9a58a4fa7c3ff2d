/* heapsample: run a command with the library of preload/, and write what it allocated. */
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/msg.h"
#include "common/io/cli.h"
#include "common/io/path.h"
#include "common/io/spool.h"
#include "common/proc/command.h"
#include "common/proc/family.h"
#include "common/proc/program.h"
#include "common/report/words.h"
#include "common/stream/recorded.h"
#include "common/stream/stream.h"
#include "heap.h"

#define LIBRARY "../lib/hotlines/libheapsample.so"

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define SEPARATORS " :"

/* Tells the command of the library, and of the folder for its ledgers. */
static int prepare(const char *folder)
{
	const char *path = program_beside_us(LIBRARY), *others = getenv("LD_PRELOAD"),
		   *real = path_real(path);

	if (!real)
		return msg_error("%s: %s; install hotlines again", path, strerror(errno));
	path = strpbrk(real, SEPARATORS) ? path_join(folder, path_base(real)) : real;
	if (path != real && (strpbrk(path, SEPARATORS) || symlink(real, path) < 0))
		return msg_error(
			"%s: cannot be preloaded, for the space or colon in its path; set TMPDIR "
			"to a folder without one",
			real);
	/* Ours comes first, and passes each call on to the others. */
	setenv("LD_PRELOAD", others && *others ? intern_printf("%s:%s", path, others) : path, 1);
	return setenv(LEDGER_FOLDER, folder, 1);
}

static void take_figures(struct outcome *outcome)
{
	outcome->stopped = clock_ns();
	outcome->processes = ledgers_read(outcome->folder);
}

/*
 * The first signal is the command's to handle, and a second ends one that did not heed it. A
 * service may free everything as it shuts down, so the figures are taken at once.
 */
static void stop(const struct command *command, struct outcome *outcome, const siginfo_t *info)
{
	bool is_first = !outcome->stop_signal;

	if (!is_first && clock_ns() - outcome->stopped <= ECHO_MS * UINT64_C(1000000))
		return;
	outcome->stop_signal = info->si_signo;
	take_figures(outcome);
	if (!is_first)
		family_signal(getpid(), SIGKILL);
	else if (!family_was_told(info->si_code))
		kill(command->pid, info->si_signo);
}

static void run(struct command *command, struct outcome *outcome)
{
	static const int signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	struct spent spent;
	siginfo_t info;
	sigset_t heard;

	sigemptyset(&heard);
	signal(SIGCHLD, SIG_DFL);
	family_add_heard(&heard, signals, COUNT_OF(signals));
	sigprocmask(SIG_BLOCK, &heard, NULL);
	outcome->started = clock_ns();
	command_let_go(command);
	while (!command->has_ended) {
		const struct timespec pause = ledgers_watch(outcome->folder);

		if (sigtimedwait(&heard, &info, &pause) > 0 && info.si_signo != SIGCHLD)
			stop(command, outcome, &info);
		while (info.si_pid = 0,
		       waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid)
			command_reap(command, info.si_pid);
	}
	spent = command_spent();
	outcome->usage = (struct usage){
		NULL, clock_ns() - outcome->started, 0, spent.user, spent.system, spent.peak
	};
	if (outcome->stop_signal)
		return;
	take_figures(outcome);
	/* A shell gives the same status for a program of its own that was killed. */
	if (command->status > SIGNALLED && command->status < SIGNALLED + NSIG)
		outcome->stop_signal = command->status - SIGNALLED;
}

static bool has_allocations(const struct processes *processes)
{
	vec_each(process, &processes->all)
		site_each(site, process->ledger)
			if (site->calls.sum >= 1)
				return true;
	return false;
}

static int record(struct command *command, const char *folder, const struct replacement *file)
{
	struct outcome outcome = { path_base(command->path), command->path, folder };
	struct out out = { .fd = file->fd, .name = file->name };

	run(command, &outcome);
	ledgers_remove(folder);
	if (command_check_exec(command) < 0)
		return -1;
	if (!has_allocations(&outcome.processes))
		return msg_error(
			"%s: no call of malloc was seen, so all of its %s resident is missing: %s",
			command->path, units_bytes(outcome.usage.peak),
			text_or(outcome.processes.damage, unseen_advice(command->path)));
	unseen_warn(&outcome);
	rows_write(&out, &outcome);
	stream_end(&out);
	out_flush(&out);
	return out_check(&out) < 0 ? -1 : recorded_keep(file);
}

int main(int argc, char **argv)
{
	const char *output = HEAP_RECORDING, *folder;
	const struct option_spec options[] = {
		{ "output", "FILE", "keep the stream in FILE (default " HEAP_RECORDING ")",
		  OPTION_TEXT, &output, 'o' },
		{ 0 },
	};
	const struct tool tool = { "heapsample",
				   "-- COMMAND [ARGUMENT]...",
				   "Sample a command's allocations into a stream.",
				   "heapsample -o heap.tsv -- ./app && hotlines heap.tsv",
				   NULL,
				   options };
	const struct strings words = cli_parse(&tool, argc, argv);
	struct command command = { 0 };
	struct replacement file;

	if (!words.len)
		cli_usage_error("give a command, after --");
	if (recorded_open(&file, output) < 0 || !(folder = spool_folder()))
		return EXIT_FAILURE;
	if (prepare(folder) < 0 || command_start(&command, &words) < 0) {
		ledgers_remove(folder);
		return EXIT_FAILURE;
	}
	return record(&command, folder, &file) < 0 ? EXIT_FAILURE : command.status;
}
