#include "perf.h"

#include <errno.h>
#include <stdio.h>

#include "common/binary/kept.h"
#include "common/proc/perf_events.h"
#include "common/proc/program.h"
#include "waits.h"

/* The highest kernel.perf_event_paranoid at which users may record their own programs. */
enum { PARANOIA_FOR_USERS = 2 };

static bool is_forbidden(bool user_space_only)
{
	int error = perf_events_refusal(!user_space_only);

	return error == EACCES || error == EPERM || error == ENOSYS;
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

void perf_plan(struct stage *recorder, struct request *request, const struct strings *command)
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
	/* Without a home, it would keep copies of the binaries in the current folder. */
	if (!kept_has_place())
		vec_add(args, "--no-buildid-cache");
	/* Otherwise it waits a second for news of BPF programs before it ends. */
	if (request->runs)
		vec_add(args, "--no-bpf-event");
	vec_add(args, "-o");
	vec_add(args, request->recording);
	if (seconds || command->len)
		vec_add(args, "--");
	if (seconds) {
		vec_add(args, "sleep");
		vec_add(args, seconds);
	}
	vec_each(word, command)
		vec_add(args, *word);
}

const char *perf_advice(void)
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
		return "allow it with: sudo sysctl kernel.perf_event_paranoid=2, " WITHOUT_PERF;
	return "perf is not allowed here, as in most containers; allow it, " WITHOUT_PERF;
}
