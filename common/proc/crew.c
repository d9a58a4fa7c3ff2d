#include "common/proc/crew.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/intern.h"

enum {
	DEFAULT_TIMEOUT_MS = 60000,
	FEWEST_BY_DEFAULT = 4, /* a helper mostly waits while the recording is being read */
	MOST_BY_DEFAULT = 16,  /* each may take hundreds of megabytes */
	MOST_HELPERS = 128,    /* five descriptors each */
	EXIT_GRACE_MS = 250,
	TICK_MS = 50,
	READ_BLOCK = 1 << 16,
	REPLY_LINE_MAX = 4 << 20,
	OUTPUT_MAX = 16 << 20,
	ERRORS_KEPT = 300,
	FDS_PER_TASK = 3,
};

uint64_t crew_limit(const struct crew *crew)
{
	static long cpus; /* asking reads a file */

	if (crew->limit)
		return MIN(crew->limit, MOST_HELPERS);
	if (!cpus)
		cpus = sysconf(_SC_NPROCESSORS_ONLN);
	return (uint64_t)MIN(MAX(cpus, FEWEST_BY_DEFAULT), MOST_BY_DEFAULT);
}

static void start_queued(struct crew *crew)
{
	while (crew->queued.len && crew->running.len < crew_limit(crew)) {
		struct task *task = crew->queued.at[0];
		int error = child_start(&task->child, &task->argv);

		memmove(crew->queued.at, crew->queued.at + 1, --crew->queued.len * sizeof(void *));
		task->state = error ? TASK_ENDED : TASK_RUNNING;
		task->heard_ms = clock_ms();
		if (error)
			task->failure = intern_printf("could not start (%s)", strerror(error));
		else
			vec_add(&crew->running, task);
	}
}

void crew_add(struct crew *crew, struct task *task)
{
	task->state = TASK_QUEUED;
	vec_add(&crew->queued, task);
	start_queued(crew);
}

static void read_errors(struct task *task)
{
	char text[4096];
	ssize_t got = read(task->child.errors, text, sizeof(text));

	if (got > 0)
		buf_add(&task->errors, text, MIN((size_t)got, ERRORS_KEPT - task->errors.len));
	if (got == 0) {
		close(task->child.errors);
		task->child.errors = -1;
	}
}

static const char *describe_exit(const struct task *task, int status)
{
	if (WIFSIGNALED(status))
		return intern_printf("died of signal %d", WTERMSIG(status));
	if (WEXITSTATUS(status))
		return intern_printf("exited with status %d", WEXITSTATUS(status));
	return task->input_complete ? NULL : "ended early";
}

/* Without a `failure`, the helper has closed its output and its exit status decides. */
static void end_task(struct task *task, const char *failure)
{
	struct str said;
	int status;

	read_errors(task);
	status = child_finish(&task->child, failure ? 0 : EXIT_GRACE_MS);
	said = buf_view(&task->errors);
	said = str_cut(&said, '\n');
	task->state = TASK_ENDED;
	if (!failure)
		failure = describe_exit(task, status);
	if (failure && !task->satisfied)
		task->failure = said.len ? intern_printf("%s (%.*s)", failure, STR_SHOWN(said))
					 : intern_text(failure);
	buf_release(&task->input);
	buf_release(&task->output);
}

/* Returns how much was read. */
static ssize_t read_output(struct task *task)
{
	ssize_t got = read(task->child.output, buf_room(&task->output, READ_BLOCK), READ_BLOCK);
	struct str rest;

	if (got <= 0) {
		if (got == 0 || (errno != EAGAIN && errno != EINTR))
			end_task(task, NULL);
		return 0;
	}
	task->output.len += (size_t)got;
	rest = buf_view(&task->output);
	for (const char *end; (end = memchr(rest.at, '\n', rest.len));) {
		struct str line = str_first(rest, (size_t)(end - rest.at));

		rest = str_from(rest, line.len + 1);
		if (task->on_line(task, line) < 0) {
			task->satisfied = false;
			end_task(task, intern_printf("printed something unexpected ('%.*s')",
						     STR_SHOWN(str_first(line, 60))));
			return 0;
		}
	}
	/* Only whole lines count as progress. */
	if (rest.len < task->output.len)
		task->heard_ms = clock_ms();
	buf_drop(&task->output, task->output.len - rest.len);
	if (task->output.len > REPLY_LINE_MAX)
		end_task(task, "printed an endless line");
	return got;
}

static void write_input(struct task *task)
{
	if (task->sent < task->input.len) {
		ssize_t written = write(task->child.input, task->input.at + task->sent,
					task->input.len - task->sent);

		task->sent += (size_t)MAX(written, 0);
	}
	if (task->sent < task->input.len)
		return;
	task->input.len = task->sent = 0;
	if (task->input_complete)
		child_close_input(&task->child);
}

static void serve_task(struct crew *crew, struct task *task, const struct pollfd *fds)
{
	uint64_t timeout = crew->timeout_ms ? crew->timeout_ms : DEFAULT_TIMEOUT_MS;

	if (fds[2].revents)
		read_errors(task);
	if (fds[1].revents && read_output(task) == READ_BLOCK)
		crew->trickles = false;
	if (task->state != TASK_RUNNING)
		return;
	if (!task->awaited && !task->satisfied)
		task->heard_ms = clock_ms();
	else if (clock_ms() - task->heard_ms > (task->satisfied ? EXIT_GRACE_MS : timeout))
		end_task(task, intern_printf("timed out after %g s without an answer",
					     (double)timeout / 1000));
}

/* Returns true if `fd` can be read. */
static bool serve_once(struct crew *crew, int fd)
{
	struct pollfd fds[MOST_HELPERS * FDS_PER_TASK + 1], *next = fds;
	size_t kept = 0;

	vec_each_ptr(task, &crew->running) {
		write_input(task);
		*next++ = (struct pollfd){ task->input.len ? task->child.input : -1, POLLOUT, 0 };
		*next++ = (struct pollfd){ task->child.output, POLLIN, 0 };
		*next++ = (struct pollfd){ task->child.errors, POLLIN, 0 };
	}
	*next = (struct pollfd){ fd, POLLIN, 0 };
	/* A symbolizer writes each reply by itself. Waking for each would cost both sides more. */
	if (crew->trickles)
		poll(next, 1, 1);
	poll(fds, (nfds_t)(next - fds) + 1, TICK_MS);
	crew->trickles = true;
	for (size_t i = 0; i < crew->running.len; i++) {
		struct task *task = crew->running.at[i];

		serve_task(crew, task, fds + i * FDS_PER_TASK);
		if (task->state == TASK_RUNNING)
			crew->running.at[kept++] = task;
	}
	crew->running.len = kept;
	start_queued(crew);
	return next->revents;
}

void crew_serve_until_readable(struct crew *crew, int fd)
{
	while (crew->running.len && !serve_once(crew, fd))
		continue;
}

bool crew_serve(struct crew *crew)
{
	bool busy = crew->queued.len;

	vec_each_ptr(task, &crew->running)
		busy |= !task->satisfied;
	if (busy)
		serve_once(crew, -1);
	return busy;
}

void crew_finish(struct crew *crew)
{
	while (crew_serve(crew))
		continue;
}

void crew_release(struct crew *crew)
{
	vec_each_ptr(task, &crew->running)
		end_task(task, task->satisfied ? NULL : "was stopped");
	vec_release(&crew->running);
	vec_release(&crew->queued);
}

void task_release(struct task *task)
{
	vec_release(&task->argv);
	buf_release(&task->input);
	buf_release(&task->output);
	buf_release(&task->errors);
}

struct collector {
	struct task task;
	struct buf *output;
};

static int collect_line(struct task *task, struct str line)
{
	struct buf *output = ((struct collector *)task)->output;

	buf_str(output, line);
	buf_char(output, '\n');
	return output->len > OUTPUT_MAX ? -1 : 0;
}

const char *helper_run(const struct strings *argv, struct str input, uint64_t timeout_ms,
		       struct buf *output)
{
	struct collector collector = {
		{ .input_complete = true, .awaited = true, .on_line = collect_line }, output
	};
	struct crew crew = { .limit = 1, .timeout_ms = timeout_ms };

	vec_each(argument, argv)
		vec_add(&collector.task.argv, *argument);
	buf_str(&collector.task.input, input);
	crew_add(&crew, &collector.task);
	crew_finish(&crew);
	crew_release(&crew);
	task_release(&collector.task);
	return collector.task.failure;
}
