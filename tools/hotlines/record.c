#include "record.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/proc/program.h"
#include "count.h"
#include "keeper.h"
#include "process.h"
#include "running.h"
#include "same_file.h"
#include "waits.h"

#define OR_COUNT "or count instructions without perf: hotlines --count -- COMMAND"

/* The highest kernel.perf_event_paranoid at which users may record their own programs. */
enum { PARANOIA_FOR_USERS = 2 };

/* Asks the kernel, since the answer depends on capabilities and policy as well as on the sysctl. */
static bool is_forbidden(bool user_space_only)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_CPU_CLOCK,
					.disabled = 1,
					.exclude_kernel = user_space_only,
					.exclude_hv = 1 };
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	if (fd >= 0)
		close(fd);
	return fd < 0 && (errno == EACCES || errno == EPERM || errno == ENOSYS);
}

/* NULL if the program is not known. */
static const char *program_to_record(struct request *request, const struct strings *command)
{
	const char *pids = request_take(request, "attach");

	if (pids)
		return intern_printf("/proc/%.*s/exe", (int)strcspn(pids, ","), pids);
	if (request->compared[OLD]) {
		struct str words = str_trim(str_of(*vec_last(command)));

		return program_find(intern(str_cut(&words, ' ')));
	}
	return command->len ? program_find(command->at[0]) : NULL;
}

/* Go moves between stacks, and only one is copied. Its frame pointers lead across them. */
static void prefer_frame_pointers_for_go(struct request *request, const char *path,
					 struct strings *args)
{
	struct binary *program = path ? binary_open(path) : NULL;

	if (binary_is_go(program) && !request_take(request, "call-graph"))
		for (size_t i = 1; i < args->len; i++)
			if (text_is(args->at[i - 1], "--call-graph"))
				args->at[i] = "fp";
	binary_close(program);
}

static void plan_perf(struct stage *recorder, struct request *request,
		      const struct strings *command)
{
	const char *seconds = command->len ? NULL : request_take(request, "for");
	struct strings *args = &recorder->args;

	recorder->program = PERF;
	vec_add(args, "record");
	request_pass_on(request, PERF, args);
	if (request->traits & COUNTS_WAITS)
		waits_plan(args, !is_forbidden(false));
	prefer_frame_pointers_for_go(request, program_to_record(request, command), args);
	/* perf drops the kernel's samples by itself, but still asks for the kernel's frames. */
	if (is_forbidden(false))
		vec_add(args, "--user-callchains");
	/* Otherwise a binary that only has callers, or whose code moved, gets no build id. */
	vec_add(args, "--buildid-all");
	/* Otherwise it waits a second for news of BPF programs before it ends. */
	if (request->runs)
		vec_add(args, "--no-bpf-event");
	if (request->runs)
		vec_add(args, "--quiet");
	vec_add(args, "-o");
	vec_add(args, request->data);
	if (seconds || command->len)
		vec_add(args, "--");
	if (seconds) {
		vec_add(args, "sleep");
		vec_add(args, seconds);
	}
	vec_each(word, command)
		vec_add(args, *word);
}

void record_plan(struct stage *recorder, struct request *request, const struct strings *command)
{
	if (request_take(request, "count"))
		count_plan(recorder, request->data, command);
	else
		plan_perf(recorder, request, command);
}

static int check_recorder(const struct request *request)
{
	if (request->traits & COUNTS_EXACTLY)
		return count_check();
	if (!program_path(PERF))
		return msg_error(
			"perf is not on PATH; install it (apt install linux-perf), " OR_COUNT);
	return 0;
}

static int check_program(const char *program)
{
	if (program && !program_find(program))
		return msg_error("%s: no such program; check its path", program);
	return 0;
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
	if (text_is(data, "-"))
		return msg_error("--data -: the recording must be kept in a file; name one");
	if (same_file(data, request->old))
		return msg_error("%s: the new recording would replace the old one of --diff; give "
				 "it another name with --data",
				 data);
	if (request->command.len && same_file(data, program_find(request->command.at[0])))
		return msg_error("%s: is the program to record; choose another name for --data",
				 data);
	return 0;
}

static const char *advice_on_refusal(void)
{
	FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "re");
	char level[16] = "";

	if (file) {
		level[fread(level, 1, sizeof(level) - 1, file)] = '\0';
		fclose(file);
	}
	if (!is_forbidden(true))
		return "see its message above";
	if (strtol(level, NULL, 10) > PARANOIA_FOR_USERS)
		return "allow it with: sudo sysctl kernel.perf_event_paranoid=2, " OR_COUNT;
	return "perf is not allowed here, as in most containers; allow it, " OR_COUNT;
}

/* An older recording must never pass for this run's. */
static bool is_written_since(const char *path, const struct stat *before)
{
	struct stat now;

	return stat(path, &now) == 0 && now.st_size > 0 &&
	       (now.st_ino != before->st_ino || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

int record_run(const struct stage *recorder, struct request *request, const char *name)
{
	struct running running = { 0 };
	struct stat before = { 0 };
	const char *ending;
	bool counts = request->traits & COUNTS_EXACTLY, interrupted;
	int status;

	stat(request->data, &before);
	running_open(&running, request_take(request, "attach"));
	status = keeper_run(recorder, &interrupted);
	running_keep(&running);
	interrupted |= status == SIGNALLED + SIGINT;
	ending = interrupted ? "was interrupted" : intern_printf("ended with status %d", status);
	if (!is_written_since(request->data, &before) && !(name && interrupted))
		return msg_error("%s wrote nothing %s %s; %s", counts ? "valgrind" : "perf record",
				 name ? "for" : "to", text_or(name, request->data),
				 counts ? "see its message above" : advice_on_refusal());
	if ((request->traits & COUNTS_WAITS) && waits_filled(request->data)) {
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
