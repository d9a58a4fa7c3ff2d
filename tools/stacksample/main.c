/* stacksample: sample the call chains of a command or a running process into a perf.data. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/cli.h"
#include "common/io/path.h"
#include "common/proc/family.h"
#include "common/proc/perf_events.h"
#include "events/events.h"
#include "ptrace/tracer.h"

enum sampler { SAMPLER_EVENTS, SAMPLER_PTRACE, SAMPLER_ANY };
enum { USUAL_FREQUENCY = 999, FREQUENCY_MAX = 100000, FILES_FORESEEN = 16000 };

struct job {
	struct session session;
	unsigned sampler;
	int rc;
};

/* Events disturb least, but without the kernel's they have no stack for a wait. */
static void *record(void *context)
{
	const struct source *sources[] = { &events_source, &ptrace_source };
	struct job *job = context;

	session_catch_signals(&job->session, NULL, 0);
	if (job->sampler == SAMPLER_PTRACE ||
	    (job->sampler == SAMPLER_ANY && job->session.wall && perf_events_refusal(true))) {
		sources[0] = &ptrace_source;
		sources[1] = &events_source;
	}
	job->rc = session_record(&job->session, sources,
				 job->sampler == SAMPLER_EVENTS ? 1 : COUNT_OF(sources));
	return NULL;
}

/* When a tracing thread ends, the kernel lets go of all that it traced, and stops none to do so. */
static int record_in_thread(struct job *job)
{
	sigset_t all, before;
	pthread_t thread;
	int error;

	/* That thread alone decides what a signal does: a Ctrl-Z taken here would stop it too. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if ((error = pthread_create(&thread, NULL, record, job)))
		return msg_error("cannot start a thread: %s; check the limits of ulimit -a",
				 strerror(error));
	pthread_join(thread, NULL);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return job->rc;
}

static int find_roots(struct session *session, const char *pids)
{
	for (struct str rest = str_of(pids); rest.len;) {
		uint64_t pid;

		if (!str_to_dec(str_cut(&rest, ','), &pid) || pid > INT32_MAX)
			cli_usage_error("--attach: '%s' is not a process id", pids);
		/* The id may be a thread's. */
		if (!(pid = status_number(procfs_status((uint32_t)pid), "Tgid")))
			return msg_error("--attach %s: no such process; check its id", pids);
		vec_add(&session->roots, (uint32_t)pid);
	}
	session->file.program = text_or(procfs_name(session->roots.at[0]), UNKNOWN_NAME);
	return 0;
}

static int start_command(struct session *session, const struct strings *argv)
{
	if (command_start(&session->command, argv) < 0)
		return -1;
	vec_add(&session->roots, (uint32_t)session->command.pid);
	session->file.program = path_base(argv->at[0]);
	return 0;
}

/* A descriptor that was passed for the file is no business of the command's. */
static int open_output(struct replacement *file, const char *name)
{
	struct str rest = str_of(name);
	uint64_t passed;

	if (str_skip(&rest, "/dev/fd/") && str_to_dec(rest, &passed) && passed > STDERR_FILENO)
		fcntl((int)passed, F_SETFD, FD_CLOEXEC);
	if (recorded_open(file, name) < 0)
		return -1;
	if (lseek(file->fd, 0, SEEK_SET) < 0)
		return msg_error("%s: a recording cannot go to a pipe or a terminal; name a file",
				 name);
	/* The header is written last. */
	fcntl(file->fd, F_SETFL, 0);
	return 0;
}

/* Each thread may need a descriptor for each CPU. The command keeps the limit that it had. */
static void allow_many_files(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
	/* Once we have a second thread, each growth of the table holds us up for some 20 ms. */
	close(fcntl(STDERR_FILENO, F_DUPFD, (int)MIN(limit.rlim_cur - 1, FILES_FORESEEN)));
}

/* For messages. A descriptor's number tells nothing, but the folder of its file does. */
static const char *place_of(const char *name)
{
	char target[PATH_MAX];
	ssize_t len =
		str_starts(str_of(name), "/dev/fd/") ? readlink(name, target, sizeof(target)) : 0;

	return len > 0 ? path_folder(intern((struct str){ target, (size_t)len })) : name;
}

static int run(struct job *job, const struct replacement *file)
{
	struct session *session = &job->session;

	session->file.out = (struct out){ .fd = file->fd, .name = place_of(file->name) };
	allow_many_files();
	modules_survive_truncation();
	session_catch_signals(session, NULL, 0);
	if (record_in_thread(job) < 0 || out_check(&session->file.out) < 0) {
		if (session->command.pid)
			family_end();
		return -1;
	}
	if ((session->command.pid && command_check_exec(&session->command) < 0) ||
	    datafile_finish(&session->file) < 0 || recorded_keep(file) < 0)
		return -1;
	modules_keep(&session->tasks.modules);
	return 0;
}

int main(int argc, char **argv)
{
	static struct job job = { .sampler = SAMPLER_ANY };
	struct session *session = &job.session;
	const char *output = "perf.data", *pids = NULL;
	uint64_t frequency = USUAL_FREQUENCY, milliseconds = 0;
	const struct option_spec options[] = {
		{ "output", "FILE", "keep the recording in FILE (default perf.data)", OPTION_TEXT,
		  &output, 'o' },
		{ "attach", "PID", "record a running process and its descendants, until Ctrl-C",
		  OPTION_TEXT, &pids },
		{ "for", "SECONDS", "end that recording after this long", OPTION_SECONDS,
		  &milliseconds },
		{ "freq", "HZ", "take this many samples a second (default 999)", OPTION_COUNT,
		  &frequency },
		{ "wall", NULL, "record where threads wait too", OPTION_FLAG, &session->wall },
		{ "sampler", "events|ptrace", "the source of samples (default: the best allowed)",
		  OPTION_CHOICE, &job.sampler },
		{ 0 },
	};
	const struct tool tool = {
		"stacksample",
		"[-- COMMAND [ARGUMENT]...]",
		"Sample call chains into a perf.data, without perf or any privilege.",
		"stacksample -o perf.data -- ./app && hotlines perf.data",
		NULL,
		options
	};
	struct strings command = cli_parse(&tool, argc, argv);
	struct replacement file;
	int rc;

	if ((command.len > 0) == (pids && *pids))
		cli_usage_error("give either a command, after --, or --attach");
	if (milliseconds && !pids)
		cli_usage_error("--for needs --attach");
	if (frequency > FREQUENCY_MAX)
		cli_usage_error("--freq: the most is %d", FREQUENCY_MAX);
	session->file.period = 1000000000 / frequency;
	session->duration = milliseconds * 1000000;
	if (open_output(&file, output) < 0)
		return EXIT_FAILURE;
	rc = command.len ? start_command(session, &command) : find_roots(session, pids);
	rc = rc < 0 ? rc : run(&job, &file);
	/* Where it is written directly, half a recording must not pass for one. */
	if (rc < 0 && !file.path && ftruncate(file.fd, 0) < 0)
		rc = -1;
	return rc < 0 ? EXIT_FAILURE : session->command.status;
}
