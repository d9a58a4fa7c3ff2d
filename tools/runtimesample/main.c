/* runtimesample: record a program with its runtime's own sampler, beside stacksample. */
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect.h"
#include "common/base/msg.h"
#include "common/io/cli.h"
#include "common/io/path.h"
#include "common/io/spool.h"
#include "common/proc/command.h"
#include "common/proc/family.h"
#include "common/proc/perf_events.h"
#include "common/stream/recorded.h"

enum { WATCH_NS = 10 * 1000 * 1000 };

static const struct sampler *const samplers[] = { &node_sampler, &python_sampler, &java_sampler };

struct wishes {
	const char *runtime, *output, *seconds, *source;
	uint64_t attach, freq;
	bool wall, memory;
};

static struct session session_of(const struct wishes *wishes, const struct strings *command)
{
	struct session session = { runtime_named(text_or(wishes->runtime, "")),
				   .mode = wishes->memory ? MODE_MEMORY
					   : wishes->wall ? MODE_WALL
							  : MODE_CPU,
				   .attached = (pid_t)MIN(wishes->attach, INT32_MAX) };

	for (size_t i = 0; i < COUNT_OF(samplers); i++)
		if (text_is(wishes->runtime, samplers[i]->runtime))
			session.sampler = samplers[i];
	if (!session.runtime || !session.sampler)
		cli_usage_error("--runtime must be node, python or java");
	if (!command->len == !session.attached)
		cli_usage_error("give either a command, after --, or --attach");
	if (!session.runtime->has_mode[session.mode])
		cli_usage_error("%s has no mode for --%s", session.runtime->sampler,
				wishes->memory ? "memory" : "wall");
	if (session.attached && session.runtime->no_attach)
		cli_usage_error("%s", session.runtime->no_attach);
	session.freq = wishes->freq ? wishes->freq : session.sampler->freq;
	/* Without perf events, stacksample traces the threads, and a thread has one tracer at most.
	 */
	session.may_stop = !text_is(wishes->source, "ptrace") && !perf_events_refusal(false);
	return session;
}

static void add_option(struct strings *argv, const char *name, const char *value)
{
	if (value)
		vec_add(argv, intern_printf("--%s=%s", name, value));
}

static const char *number_or_null(uint64_t number)
{
	return number ? intern_printf("%" PRIu64, number) : NULL;
}

static struct strings native_recorder(const struct session *session, const struct wishes *wishes,
				      const struct strings *command)
{
	struct strings argv = { 0 };

	vec_add(&argv, program_beside_us("stacksample"));
	add_option(&argv, "output", path_join(session->folder, NATIVE_RECORDING));
	add_option(&argv, "attach", number_or_null(wishes->attach));
	add_option(&argv, "for", wishes->seconds);
	add_option(&argv, "sampler", wishes->source);
	/* In the other modes it only runs the command. */
	add_option(&argv, "freq", session->mode == MODE_CPU ? number_or_null(wishes->freq) : "1");
	if (command->len)
		vec_add(&argv, "--");
	vec_each(word, command)
		vec_add(&argv, *word);
	vec_add(&argv, NULL);
	return argv;
}

/* What a signal means is for stacksample to decide. */
static void run(const struct session *session, struct command *recorder)
{
	const sigset_t heard = family_block_signals(NULL);
	const struct sampler *sampler = session->sampler;
	siginfo_t info;
	int status = 0;

	command_let_go(recorder);
	while (waitpid(recorder->pid, &status, WNOHANG) == 0) {
		int got = sigtimedwait(&heard, &info, &(struct timespec){ .tv_nsec = WATCH_NS });

		if (got == SIGINT && sampler->interrupt)
			sampler->interrupt(session);
		if (got > 0 && got != SIGCHLD && !family_was_told(info.si_code))
			kill(recorder->pid, got);
		if (sampler->watch)
			sampler->watch(session,
				       session->attached ? session->attached : recorder->pid);
	}
	recorder->status = family_status(status);
	if (sampler->finish)
		sampler->finish(session);
}

/* Returns an exit status. */
static int record(const struct session *session, const struct strings *argv,
		  const struct replacement *file)
{
	struct out out = { .fd = file->fd, .name = file->name };
	struct command recorder = { 0 };

	if (session->sampler->prepare(session) < 0 || command_start(&recorder, argv) < 0)
		return EXIT_FAILURE;
	run(session, &recorder);
	return collect(session, &out) < 0 || recorded_keep(file) < 0 ? EXIT_FAILURE
								     : recorder.status;
}

int main(int argc, char **argv)
{
	struct wishes wishes = { .output = "perf.data" };
	const struct option_spec options[] = {
		{ "runtime", "NAME", "node, python or java", OPTION_TEXT, &wishes.runtime },
		{ "output", "FILE", "keep the stream in FILE (default perf.data)", OPTION_TEXT,
		  &wishes.output, 'o' },
		{ "attach", "PID", "record a running process, until Ctrl-C", OPTION_COUNT,
		  &wishes.attach },
		{ "for", "SECONDS", "end that recording after this long", OPTION_TEXT,
		  &wishes.seconds },
		{ "freq", "HZ", "take this many samples a second", OPTION_COUNT, &wishes.freq },
		{ "wall", NULL, "record elapsed time, in place of CPU time", OPTION_FLAG,
		  &wishes.wall },
		{ "memory", NULL, "record allocations, in place of time", OPTION_FLAG,
		  &wishes.memory },
		{ "sampler", "NAME", "stacksample's source: events or ptrace", OPTION_TEXT,
		  &wishes.source },
		{ 0 },
	};
	const struct tool tool = {
		"runtimesample",
		"--runtime NAME [-- COMMAND [ARGUMENT]...]",
		"Sample a Node, Python or JVM program, by its own lines, into a stream.",
		"runtimesample --runtime node -o app.tsv -- node app.js && "
		"hotlines app.tsv",
		NULL,
		options
	};
	const struct strings command = cli_parse(&tool, argc, argv);
	struct session session = session_of(&wishes, &command);
	struct replacement file;
	struct strings native;
	int status;

	if ((session.runtime->needs && !program_require(session.runtime->needs)) ||
	    recorded_open(&file, wishes.output) < 0 || !(session.folder = spool_folder()))
		return EXIT_FAILURE;
	native = native_recorder(&session, &wishes, &command);
	status = record(&session, &native, &file);
	spool_remove_folder(session.folder);
	return status;
}
