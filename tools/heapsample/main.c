/* heapsample: run a command with the library of preload/, and write what it allocated. */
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

static void take_figures(struct outcome *outcome)
{
	outcome->stopped = clock_ns();
	outcome->processes = ledgers_read(outcome->folder);
}

static void run(struct command *command, struct outcome *outcome)
{
	const sigset_t heard = family_block_signals(NULL);
	struct spent spent;
	siginfo_t info;

	outcome->started = clock_ns();
	command_let_go(command);
	while (!command->has_ended) {
		const struct timespec pause = ledgers_watch(outcome->folder);

		if (sigtimedwait(&heard, &info, &pause) > 0 && info.si_signo != SIGCHLD) {
			/* A service may free everything as it shuts down. */
			if (!command->interrupted || family_insists(&command->interrupted)) {
				outcome->stop_signal = info.si_signo;
				take_figures(outcome);
			}
			command_interrupt(command, info.si_signo, info.si_code);
		}
		while (command_next_child(&info))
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
	spool_remove_folder(folder);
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
	setenv(LEDGER_FOLDER, folder, 1);
	if (program_preload("libheapsample.so", folder) < 0 ||
	    command_start(&command, &words) < 0) {
		spool_remove_folder(folder);
		return EXIT_FAILURE;
	}
	return record(&command, folder, &file) < 0 ? EXIT_FAILURE : command.status;
}
