#include "series.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/spool.h"
#include "process.h"
#include "record.h"

/* What --dry-run prints uses 3 and 4 for a diff, and sh has none above 9. */
enum { FIRST_PRINTED_FD = 5 };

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
	if ((series->recording = open_nameless(series, request)) < 0)
		return -1;
	request->data = process_fd_path(series->recording);
	series->reader.program = request->traits & COUNTS_EXACTLY ? PROF2TSV : PERF_DUMP2TSV;
	request_pass_on(request, series->reader.program, &series->reader.args);
	vec_add(&series->reader.args, request->data);
	if (request->compared[OLD] && !(request->old = add_compared(series, request, OLD)))
		return -1;
	request->inputs.at[0] = request->compared[NEW]
					? add_compared(series, request, NEW)
					: add_subject(series, request, &request->command, "");
	return request->inputs.at[0] ? 0 : -1;
}

static int run_once(const struct series *series, const struct subject *subject,
		    struct request *request, uint64_t run)
{
	const char *name = intern_printf("run %" PRIu64 " of %" PRIu64 "%s", run, series->runs,
					 subject->label);
	const struct standard_fds fds = { STDIN_FILENO, subject->streams, STDERR_FILENO };

	msg_print("recording %s", name);
	if (record_run(&subject->recorder, request, name) < 0)
		return -1;
	if (process_wait(process_start(&series->reader, fds)) != 0)
		return msg_error("%s could not be read; see the message above", name);
	/* perf would also try to keep an earlier recording under another name. */
	if (ftruncate(series->recording, 0) < 0)
		return msg_error("cannot empty the recording of %s; check TMPDIR", name);
	return 0;
}

/* The first run would use the input up, and the others do less work. Returns a copy of it. */
static int set_input_aside(const struct request *request)
{
	int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), waiting = 0;
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (!isatty(input) && !text_is(request->old, "-") &&
	    ioctl(input, FIONREAD, &waiting) == 0 && waiting > 0)
		msg_warn("repeated runs get no standard input; redirect it in the command, as in "
			 "sh -c './app <FILE'");
	dup2(nothing, STDIN_FILENO);
	close(nothing);
	return input;
}

int series_run(const struct series *series, struct request *request)
{
	int input = set_input_aside(request), rc = 0;

	fcntl(series->recording, F_SETFD, 0);
	for (uint64_t run = 0; run < series->runs && rc == 0; run++)
		for (size_t i = 0; i < series->count && rc == 0; i++)
			rc = run_once(series, &series->subjects[i], request, run + 1);
	/* Only now may children inherit the streams: the stages do, the commands did not. */
	for (size_t i = 0; i < series->count; i++)
		fcntl(series->subjects[i].streams, F_SETFD, 0);
	dup2(input, STDIN_FILENO);
	close(input);
	return rc;
}
