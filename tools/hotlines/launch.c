#include "launch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "process.h"

struct job {
	const struct stage *stage;
	pid_t pid; /* 0 once it has ended */
	/* For one of several readers: the last of them, and our end of the pipe that they share. */
	const struct stage *last_reader;
	int shared_pipe;
};

struct launch {
	VEC(struct job) jobs; /* each before the one that it writes to */
	struct stage joiner;  /* perioddiff, with the two sides as its operands */
	bool is_cancelled;
	struct outcome outcome;
};

static pid_t start(const struct stage *stage, int input, int output)
{
	return process_start(stage, (struct standard_fds){ input, output, STDERR_FILENO });
}

/* Returns the descriptor that they write into. */
static int start_readers(struct launch *launch, const struct stages *readers)
{
	struct job job = { readers->at };
	int ends[2];

	process_pipe(ends);
	job.pid = start(job.stage, STDIN_FILENO, ends[1]);
	if (readers->len > 1) {
		job.last_reader = vec_last(readers);
		job.shared_pipe = ends[1];
	} else {
		close(ends[1]);
	}
	vec_add(&launch->jobs, job);
	return ends[0];
}

/* Closes `input`. Writes to `output` or, if that is -1, to a new pipe, and returns its other end.
 */
static int start_filter(struct launch *launch, const struct stage *stage, int input, int output)
{
	int ends[2] = { -1, output };

	if (output < 0)
		process_pipe(ends);
	vec_add(&launch->jobs, (struct job){ stage, start(stage, input, ends[1]) });
	if (output < 0)
		close(ends[1]);
	if (input != STDIN_FILENO)
		close(input);
	return ends[0];
}

/* Starts the filters from number `first` on; otherwise like start_filter. */
static int start_filters(struct launch *launch, const struct stages *filters, size_t first,
			 int input, int output)
{
	for (size_t i = first; i < filters->len; i++)
		input = start_filter(launch, &filters->at[i], input,
				     i + 1 == filters->len ? output : -1);
	return input;
}

static int start_pipeline(struct launch *launch, const struct pipeline *pipeline, int output)
{
	int input =
		pipeline->readers.len ? start_readers(launch, &pipeline->readers) : STDIN_FILENO;

	return start_filters(launch, &pipeline->filters, 0, input, output);
}

static void start_diff(struct launch *launch, const struct plan *plan, int output)
{
	const struct stages *filters = &plan->main.filters;
	int sides[SIDES], changes;

	launch->joiner.program = filters->at[0].program;
	vec_each(argument, &filters->at[0].args)
		vec_add(&launch->joiner.args, *argument);
	for (int i = 0; i < SIDES; i++)
		sides[i] = plan->sides[i].stream ? -1 : start_pipeline(launch, &plan->sides[i], -1);
	for (int i = 0; i < SIDES; i++) {
		if (sides[i] >= 0)
			fcntl(sides[i], F_SETFD, 0);
		vec_add(&launch->joiner.args,
			text_or(plan->sides[i].stream, process_fd_path(sides[i])));
	}
	changes = start_filter(launch, &launch->joiner, STDIN_FILENO,
			       filters->len == 1 ? output : -1);
	for (int i = 0; i < SIDES; i++)
		if (sides[i] >= 0)
			close(sides[i]);
	start_filters(launch, filters, 1, changes, output);
}

/* From the last to the first, so that none lives to complain that its input was cut. */
static void cancel(struct launch *launch)
{
	launch->is_cancelled = true;
	for (size_t i = launch->jobs.len; i-- > 0;)
		if (launch->jobs.at[i].pid)
			kill(launch->jobs.at[i].pid, SIGTERM);
}

/* A stage that fails has said why, unless a signal killed it. A closed pipe is no failure. */
static int judge(const struct launch *launch, const struct job *job, int status)
{
	if (status == SIGNALLED + SIGPIPE ||
	    (status == SIGNALLED + SIGTERM && launch->is_cancelled))
		return 0;
	if (status <= SIGNALLED || status == SIGNALLED + SIGINT)
		return status;
	msg_print("%s was killed by signal %d; run the stages of --dry-run one by one",
		  program_name(job->stage->program), status - SIGNALLED);
	return EXIT_FAILURE;
}

/* A gate's verdict must not hide an error. */
static int graver(int status, int other)
{
	if (status && other && (status == EXIT_SLOWER || other == EXIT_SLOWER))
		return status == EXIT_SLOWER ? other : status;
	return MAX(status, other);
}

static void finish_job(struct launch *launch, struct job *job, int status)
{
	int verdict = judge(launch, job, status);
	bool is_last = job == vec_last(&launch->jobs);

	job->pid = 0;
	launch->outcome.status = graver(launch->outcome.status, verdict);
	if (is_last)
		launch->outcome.is_whole = status == 0;
	/* The readers before a failed one wrote whole streams, which would pass for all the input.
	 */
	if (verdict && (job->last_reader || is_last))
		cancel(launch);
	if (!job->last_reader)
		return;
	if (status == 0 && job->stage != job->last_reader && !launch->is_cancelled)
		job->pid = start(++job->stage, STDIN_FILENO, job->shared_pipe);
	else
		close(job->shared_pipe);
}

static bool is_running(const struct launch *launch)
{
	vec_each(job, &launch->jobs)
		if (job->pid)
			return true;
	return false;
}

struct outcome launch_plan(const struct plan *plan, int output)
{
	struct launch launch = { 0 };
	int status;
	pid_t ended;

	if (plan->is_diff)
		start_diff(&launch, plan, output);
	else
		start_pipeline(&launch, &plan->main, output);
	while (is_running(&launch) && (ended = wait(&status)) > 0)
		vec_each(job, &launch.jobs)
			if (job->pid == ended)
				finish_job(&launch, job, family_status(status));
	return launch.outcome;
}

static bool is_wrong_usage(const struct stage *stage, int nothing, int errors)
{
	struct stage trial = { stage->program };

	vec_each(argument, &stage->args)
		vec_add(&trial.args, *argument);
	for (int i = 0; i < SIDES && stage->program == PERIODDIFF; i++)
		vec_add(&trial.args, "-");
	return process_wait(process_start(
		       &trial, (struct standard_fds){ nothing, nothing, errors })) == EXIT_USAGE;
}

/* Each also complains of its empty input, so only one that refuses its options is heard. */
static bool any_wrong_usage(const struct stages *filters, int nothing)
{
	vec_each(stage, filters)
		if (is_wrong_usage(stage, nothing, nothing))
			return is_wrong_usage(stage, nothing, STDERR_FILENO);
	return false;
}

int launch_option_checks(const struct plan *plan)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	bool wrong = any_wrong_usage(&plan->sides[NEW].filters, nothing) ||
		     any_wrong_usage(&plan->main.filters, nothing);

	close(nothing);
	return wrong ? EXIT_USAGE : 0;
}
