#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/regular_file.h"
#include "common/proc/program.h"
#include "common/stream/recorded.h"
#include "count.h"
#include "keeper.h"
#include "perf.h"
#include "process.h"
#include "running.h"
#include "same_file.h"
#include "waits.h"

static void plan_our_recorder(struct stage *recorder, struct request *request,
			      const struct strings *command)
{
	const char *seconds = command->len ? NULL : request_take(request, "for");
	struct strings *args = &recorder->args;

	recorder->program = request_take(request, "memory") ? HEAPSAMPLE : STACKSAMPLE;
	request_pass_on(request, recorder->program, args);
	/* It takes the options of the recorder that it stands in for. */
	if (request->runtime) {
		if (recorder->program == HEAPSAMPLE)
			vec_add(args, "--memory");
		vec_add(args, "--runtime");
		vec_add(args, request->runtime);
		recorder->program = RUNTIMESAMPLE;
	}
	vec_add(args, "-o");
	vec_add(args, request->recording);
	if (seconds) {
		vec_add(args, "--for");
		vec_add(args, seconds);
	}
	if (command->len)
		vec_add(args, "--");
	vec_each(word, command)
		vec_add(args, *word);
}

void record_plan(struct stage *recorder, struct request *request, const struct strings *command)
{
	if (request_take(request, "count"))
		count_plan(recorder, request->recording, command);
	else
		(request->traits & NEEDS_PERF ? perf_plan : plan_our_recorder)(recorder, request,
									       command);
}

/*
 * The stages get the recording as a descriptor, so that another hotlines in this folder cannot put
 * its file in between. The plan needs the number now, so /dev/null holds it until record_once.
 */
void record_plan_once(struct plan *plan, struct request *request)
{
	plan->data.fd = request->is_dry ? -1 : open("/dev/null", O_RDONLY | O_CLOEXEC);
	request->recording = request->is_dry ? request->data : process_fd_path(plan->data.fd);
	record_plan(&plan->recorder, request, &request->command);
}

static int check_recorder(const struct request *request)
{
	if (request->traits & COUNTS_EXACTLY)
		return count_check();
	if ((request->traits & NEEDS_PERF) && !program_path(PERF))
		return msg_error(
			"perf is not on PATH; install it (apt install linux-perf), " WITHOUT_PERF);
	return 0;
}

static int check_program(const char *program)
{
	return program && !program_require(program) ? -1 : 0;
}

static int check_subject(struct request *request)
{
	const char *pids = request_take(request, "attach");

	if (request->command.len && check_program(request->command.at[0]) < 0)
		return -1;
	if (pids && access(intern_printf("/proc/%.*s", (int)strcspn(pids, ","), pids), F_OK) < 0)
		return msg_error("--attach %s: no such process; check its id", pids);
	return 0;
}

/* symbatch would say so too, but only after the recording. */
static int check_symbol_options(struct request *request)
{
	const char *symbolizer = request_take(request, "symbolizer"),
		   *kallsyms = request_take(request, "kallsyms");

	if (kallsyms && access(kallsyms, R_OK) < 0)
		return msg_error("--kallsyms %s: %s; check its path", kallsyms, strerror(errno));
	return check_program(symbolizer);
}

int record_check(struct request *request)
{
	const char *data = request->data;

	if (check_recorder(request) < 0 || check_subject(request) < 0 ||
	    check_symbol_options(request) < 0)
		return -1;
	if (request->runs)
		return 0;
	if (text_is(data, "-") || (access(data, F_OK) == 0 && !path_is_file(data)))
		return msg_error("--data %s: the recording must be kept in a file; name one", data);
	if (same_file(data, request->old) || same_file(recorded_previous(data), request->old))
		return msg_error("%s: the new recording would replace the old one of --diff; give "
				 "it another name with --data",
				 data);
	if (request->command.len && same_file(data, program_find(request->command.at[0])))
		return msg_error("%s: is the program to record; choose another name for --data",
				 data);
	return 0;
}

/* `name` is that of the run, or of the file. */
static int report_no_recording(const struct stage *recorder, const char *name, int status)
{
	const char *who = recorder->program == SHELL ? "valgrind" : program_name(recorder->program);

	if (status > SIGNALLED && status < SIGNALLED + NSIG &&
	    !(recorder->program == PERF && status == PERF_WRONG_USAGE))
		return msg_error(
			"%s: %s was killed by signal %d (%s), so there is no recording; check "
			"the free memory and disk space, and run it again",
			name, who, status - SIGNALLED, strsignal(status - SIGNALLED));
	/* Ours has said why. */
	if (recorder->program != PERF && recorder->program != SHELL)
		return -1;
	return msg_error("%s: %s wrote no whole recording; %s", name, who,
			 recorder->program == PERF ? perf_advice() : "see its message above");
}

/* Returns 0 if the run can be reported on. */
static int judge_run(const struct stage *recorder, const struct request *request, const char *name,
		     int status, bool interrupted)
{
	const char *ending =
		interrupted ? "was interrupted" : intern_printf("ended with status %d", status);

	if (recorder->program == PERF && (request->traits & COUNTS_WAITS) &&
	    waits_filled(request->recording)) {
		if (name || (request->traits & GATES))
			return msg_error("%s", waits_advice());
		msg_warn("%s", waits_advice());
		return 0;
	}
	/* A command that stops early does less work, and would pass for a faster one. */
	if (name && (interrupted || status))
		return msg_error("%s %s; make every run succeed and reach its end", name, ending);
	if ((request->traits & GATES) && (interrupted ? request->command.len > 0 : status != 0))
		return msg_error("the recorded run %s, so the gate cannot judge it; make the "
				 "command run to its end",
				 ending);
	if (status && !interrupted)
		msg_warn("the recorded run ended with status %d", status);
	return 0;
}

/* `file` is NULL for one of several runs. */
static int record(const struct stage *recorder, struct request *request, const char *name,
		  const struct replacement *file)
{
	struct running running = { 0 };
	bool interrupted, is_whole;
	int status, heard;

	running_open(&running, recorder->program == PERF ? request_take(request, "attach") : NULL);
	status = keeper_run(recorder, !file, &heard);
	running_keep(&running);
	is_whole = recorded_is_whole(request->recording);
	if (file && is_whole && recorded_keep(file) < 0)
		return -1;
	if (heard && heard != SIGINT)
		process_die_of(heard);
	interrupted = heard || status == SIGNALLED + SIGINT;
	if (!is_whole && !(name && interrupted))
		return report_no_recording(recorder, text_or(name, request->data), status);
	return judge_run(recorder, request, name, status, interrupted);
}

int record_run(const struct stage *recorder, struct request *request, const char *name)
{
	return record(recorder, request, name, NULL);
}

int record_once(struct plan *plan, struct request *request)
{
	int planned = plan->data.fd, rc;

	if (recorded_open(&plan->data, request->data) < 0)
		return -1;
	dup2(plan->data.fd, planned);
	close(plan->data.fd);
	plan->data.fd = planned;
	rc = record(&plan->recorder, request, NULL, &plan->data);
	fcntl(planned, F_SETFD, 0);
	return rc;
}
