#include "alike.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/io/input.h"
#include "common/io/regular_file.h"
#include "common/stream/eventname.h"
#include "process.h"

/* The name comes from a file, and to perf some names mean a program to load. */
static bool is_plain_name(struct str name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!is_word(name.at[i]) && !strchr(":/-", name.at[i]))
			return false;
	return name.len && name.at[0] != '-';
}

/*
 * The events to ask perf for, going by the rows above a stream's first sample. There are none if it
 * is not from a perf.data, or has a clock or waits, which stacksample records too.
 */
static struct strings events_for_perf(struct input *stream, bool *was_traced, bool *is_heap,
				      bool *is_native)
{
	struct strings names = { 0 };
	bool is_perfs = false, has_clock = false;

	for (struct str line; input_line(stream, &line) > 0 && !str_starts(line, "sample\t");) {
		is_perfs |= str_starts(line, "meta\tformat\tperf");
		*is_heap |= str_is(line, "meta\tformat\theapsample");
		*was_traced |= str_is(line, "meta\tsampler\tptrace");
		if (!str_skip(&line, "event\t"))
			continue;
		line = str_cut(&line, '\t');
		has_clock |= eventname_is_clock(intern(line)) || str_is(line, "wall");
		if (is_plain_name(line) && !str_is(line, "samples"))
			vec_add(&names, intern(line));
	}
	*is_native = is_perfs || *is_heap;
	if (!is_perfs || has_clock)
		vec_release(&names);
	return names;
}

void alike_imply(struct request *request)
{
	const char *words[] = { "--any", request->old };
	const struct stage reader = { PERF_DUMP2TSV, { words, COUNT_OF(words) } };
	struct strings names;
	struct input stream;
	int ends[2], nothing;
	bool was_traced = false, is_heap = false, is_native = false;
	pid_t pid;

	if (!path_is_file(request->old) || (request->traits & COUNTS_EXACTLY) ||
	    request_take(request, "record-event"))
		return;
	nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	process_pipe(ends);
	pid = process_start(&reader, (struct standard_fds){ nothing, ends[1], nothing });
	close(ends[1]);
	stream = input_borrow(ends[0], request->old);
	names = events_for_perf(&stream, &was_traced, &is_heap, &is_native);
	kill(pid, SIGTERM);
	process_wait(pid);
	input_close(&stream);
	close(ends[0]);
	close(nothing);
	if (is_native)
		request_imply(request, "native", NULL);
	if (request->traits & SAMPLES_HEAP)
		return;
	vec_each(name, &names)
		request_imply(request, "record-event", *name);
	if (was_traced && !(request->traits & NEEDS_PERF) && !request_take(request, "sampler"))
		request_imply(request, "sampler", "ptrace");
	if (is_heap && request->command.len && !(request->traits & (NEEDS_PERF | COUNTS_WAITS)))
		request_imply(request, "memory", NULL);
}
