#include "series.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/input.h"
#include "common/io/spool.h"
#include "common/proc/crew.h"
#include "launch.h"
#include "process.h"
#include "record.h"

/* What --dry-run prints uses 3 and 4 for a diff, and sh has none above 9. */
enum { FIRST_PRINTED_FD = 5 };
enum { OUTPUT_SHOWN_BYTES = 32 << 10 };
#define USUAL_SECONDS "60"

/* A series under way. */
struct runner {
	const struct plan *plan;
	struct request *request;
	int input, errors; /* the user's standard input and error */
	off_t input_start; /* where each run starts to read that; -1 if the runs get no input */
	struct out log;    /* takes the place of standard error during a run or a look */
	uint64_t started;  /* in milliseconds */
};

/* Returns the file's descriptor, which stays open to the end, or -1 after a message. */
static int open_nameless(const struct series *series, const struct request *request)
{
	struct out spool;

	if (request->is_dry)
		return FIRST_PRINTED_FD + (int)series->count;
	return spool_open(&spool) < 0 ? -1 : spool.fd;
}

/* Returns the path of the streams that the command's runs will give, or NULL after a message. */
static const char *add_subject(struct series *series, struct request *request,
			       const struct strings *command, const char *label)
{
	struct subject *subject = &series->subjects[series->count++];

	subject->label = label;
	record_plan(&subject->recorder, request, command);
	subject->streams = open_nameless(series, request);
	return subject->streams < 0 ? NULL : process_fd_path(subject->streams);
}

static const char *add_compared(struct series *series, struct request *request, int side)
{
	const char *words[] = { "sh", "-c", request->compared[side] };

	return add_subject(series, request, &(struct strings){ words, COUNT_OF(words) },
			   side == OLD ? " of the old command" : " of the new command");
}

int series_plan(struct series *series, struct request *request)
{
	series->runs = request->runs;
	if (request->traits & RUNS_UNTIL_CLEAR)
		series->seconds = MAX(
			strtoull(text_or(request_take(request, "for"), USUAL_SECONDS), NULL, 10),
			1);
	if ((series->recording = open_nameless(series, request)) < 0)
		return -1;
	request->recording = process_fd_path(series->recording);
	series->reader.program = request->traits & COUNTS_EXACTLY ? PROF2TSV : PERF_DUMP2TSV;
	request_pass_on(request, series->reader.program, &series->reader.args);
	if (request_records_stream(request))
		vec_add(&series->reader.args, "--any");
	vec_add(&series->reader.args, request->recording);
	if (request->compared[OLD] && !(request->old = add_compared(series, request, OLD)))
		return -1;
	request->inputs.at[0] = request->compared[NEW]
					? add_compared(series, request, NEW)
					: add_subject(series, request, &request->command, "");
	return request->inputs.at[0] ? 0 : -1;
}

static void start_log(const struct runner *runner)
{
	if (ftruncate(runner->log.fd, 0) == 0 && lseek(runner->log.fd, 0, SEEK_SET) == 0)
		dup2(runner->log.fd, STDERR_FILENO);
}

static void end_log(const struct runner *runner)
{
	dup2(runner->errors, STDERR_FILENO);
}

static void clear_progress(void)
{
	if (msg_on_terminal())
		dprintf(STDERR_FILENO, CLEAR_LINE);
}

/* It is the command's own output, and so is shown as it would have been. */
static void show_end_of_log(const struct runner *runner)
{
	static char text[OUTPUT_SHOWN_BYTES];
	off_t start = MAX(lseek(runner->log.fd, 0, SEEK_END) - (off_t)sizeof(text), 0);
	ssize_t got = pread(runner->log.fd, text, sizeof(text), start);

	clear_progress();
	if (got > 0)
		fwrite(text, 1, (size_t)got, stderr);
}

static int record_and_read(const struct runner *runner, const struct subject *subject,
			   const char *name)
{
	const struct series *series = &runner->plan->series;
	const struct standard_fds fds = { STDIN_FILENO, subject->streams, STDERR_FILENO };

	if (runner->input_start >= 0)
		lseek(STDIN_FILENO, runner->input_start, SEEK_SET);
	if (record_run(&subject->recorder, runner->request, name) < 0)
		return -1;
	if (process_wait(process_start(&series->reader, fds)) != 0)
		return msg_error("%s could not be read; see the message above", name);
	/* perf would also try to keep an earlier recording under another name. */
	if (ftruncate(series->recording, 0) < 0)
		return msg_error("cannot empty the recording of %s; check TMPDIR", name);
	return 0;
}

static int run_once(const struct runner *runner, const struct subject *subject, uint64_t run)
{
	const struct series *series = &runner->plan->series;
	const char *name = intern_printf(
		"run %" PRIu64 "%s%s", run,
		series->seconds ? "" : intern_printf(" of %" PRIu64, series->runs), subject->label);
	int rc;

	if (msg_on_terminal())
		dprintf(STDERR_FILENO, CLEAR_LINE "%s: recording %s, at %" PRIu64 " s", msg_tool,
			name, (clock_ms() - runner->started) / 1000);
	start_log(runner);
	rc = record_and_read(runner, subject, name);
	end_log(runner);
	if (rc < 0)
		show_end_of_log(runner);
	return rc;
}

/* The stages inherit the streams; the commands must not. */
static void share_streams(const struct series *series, bool share)
{
	for (size_t i = 0; i < series->count; i++)
		fcntl(series->subjects[i].streams, F_SETFD, share ? 0 : FD_CLOEXEC);
}

/* Makes the diff of the runs so far. If that fails, the report will fail too, and say why. */
static bool is_unsettled(const struct runner *runner)
{
	struct input diff = input_borrow(runner->log.fd, runner->log.name);
	struct plan look = *runner->plan;
	int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
	bool found = false;

	look.main.filters.len = 1;
	share_streams(&look.series, true);
	start_log(runner);
	dup2(nothing, STDERR_FILENO);
	launch_plan(&look, runner->log.fd);
	lseek(runner->log.fd, 0, SEEK_SET);
	for (struct str line; !found && input_line(&diff, &line) > 0;)
		found = str_starts(line, UNSETTLED_ROW);
	end_log(runner);
	share_streams(&look.series, false);
	input_close(&diff);
	close(nothing);
	return found;
}

/* perioddiff --sequential allows for a look each time that the runs have doubled. */
static bool needs_more(const struct runner *runner, uint64_t runs, uint64_t *next_look)
{
	const struct series *series = &runner->plan->series;

	if (runs < series->runs)
		return true;
	if (runs >= RUNS_MAX || (clock_ms() - runner->started) / 1000 >= series->seconds)
		return false;
	if (runs < *next_look)
		return true;
	*next_look *= 2;
	return is_unsettled(runner);
}

/* A file can be read again. The first run would use up any other input, and the rest do less work.
 */
static void prepare_input(struct runner *runner)
{
	bool is_old_side = text_is(runner->request->old, "-");
	int nothing;
	struct stat info;

	if (!is_old_side && fstat(STDIN_FILENO, &info) == 0 && S_ISREG(info.st_mode)) {
		runner->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
		return;
	}
	nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	dup2(nothing, STDIN_FILENO);
	close(nothing);
}

/* After the runs, since what writes into a pipe may be slow to start. */
static void warn_of_unread_input(const struct runner *runner)
{
	int waiting = 0;

	if (runner->input_start < 0 && !text_is(runner->request->old, "-") &&
	    !isatty(runner->input) && ioctl(runner->input, FIONREAD, &waiting) == 0 && waiting > 0)
		msg_warn("repeated runs get no standard input from a pipe; save it in a file, and "
			 "give that with <FILE");
}

static void announce(const struct series *series)
{
	if (series->seconds)
		msg_print("recording both in turn until the result is clear, for about %" PRIu64
			  " s at most",
			  series->seconds);
	else
		msg_print("recording %" PRIu64 " run%s%s", series->runs,
			  series->runs == 1 ? "" : "s",
			  series->count > 1 ? " of each, in turn" : "");
}

static int run_all(const struct runner *runner)
{
	const struct series *series = &runner->plan->series;
	uint64_t runs = 0, next_look = FIRST_LOOK_RUNS;

	if (!msg_on_terminal())
		announce(series);
	while (needs_more(runner, runs++, &next_look))
		for (size_t i = 0; i < series->count; i++)
			if (run_once(runner, &series->subjects[i], runs) < 0)
				return -1;
	clear_progress();
	return 0;
}

int series_run(const struct plan *plan, struct request *request)
{
	struct runner runner = { plan, request, .input_start = -1, .started = clock_ms() };
	int rc;

	if (spool_open(&runner.log) < 0)
		return -1;
	runner.input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	runner.errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	prepare_input(&runner);
	fcntl(plan->series.recording, F_SETFD, 0);
	rc = run_all(&runner);
	warn_of_unread_input(&runner);
	share_streams(&plan->series, true);
	dup2(runner.input, STDIN_FILENO);
	close(runner.input);
	close(runner.errors);
	spool_release(&runner.log);
	return rc;
}
