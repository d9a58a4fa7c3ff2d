#include "run.h"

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

struct run {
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
static int start_readers(struct run *run, const struct stages *readers)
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
	vec_add(&run->jobs, job);
	return ends[0];
}

/* Closes `input`. Writes to `output` or, if that is -1, to a new pipe, and returns its other end.
 */
static int start_filter(struct run *run, const struct stage *stage, int input, int output)
{
	int ends[2] = { -1, output };

	if (output < 0)
		process_pipe(ends);
	vec_add(&run->jobs, (struct job){ stage, start(stage, input, ends[1]) });
	if (output < 0)
		close(ends[1]);
	if (input != STDIN_FILENO)
		close(input);
	return ends[0];
}

/* Starts the filters from number `first` on; otherwise like start_filter. */
static int start_filters(struct run *run, const struct stages *filters, size_t first, int input,
			 int output)
{
	for (size_t i = first; i < filters->len; i++)
		input = start_filter(run, &filters->at[i], input,
				     i + 1 == filters->len ? output : -1);
	return input;
}

static int start_pipeline(struct run *run, const struct pipeline *pipeline, int output)
{
	int input = pipeline->readers.len ? start_readers(run, &pipeline->readers) : STDIN_FILENO;

	return start_filters(run, &pipeline->filters, 0, input, output);
}

static void start_diff(struct run *run, const struct plan *plan, int output)
{
	const struct stages *filters = &plan->main.filters;
	int sides[SIDES], changes;

	run->joiner.program = filters->at[0].program;
	vec_each(argument, &filters->at[0].args)
		vec_add(&run->joiner.args, *argument);
	for (int i = 0; i < SIDES; i++)
		sides[i] = plan->sides[i].stream ? -1 : start_pipeline(run, &plan->sides[i], -1);
	for (int i = 0; i < SIDES; i++) {
		if (sides[i] >= 0)
			fcntl(sides[i], F_SETFD, 0);
		vec_add(&run->joiner.args,
			text_or(plan->sides[i].stream, process_fd_path(sides[i])));
	}
	changes = start_filter(run, &run->joiner, STDIN_FILENO, filters->len == 1 ? output : -1);
	for (int i = 0; i < SIDES; i++)
		if (sides[i] >= 0)
			close(sides[i]);
	start_filters(run, filters, 1, changes, output);
}

/* From the last to the first, so that none lives to complain that its input was cut. */
static void cancel(struct run *run)
{
	run->is_cancelled = true;
	for (size_t i = run->jobs.len; i-- > 0;)
		if (run->jobs.at[i].pid)
			kill(run->jobs.at[i].pid, SIGTERM);
}

/* A stage that fails has said why, unless a signal killed it. A closed pipe is no failure. */
static int judge(const struct run *run, const struct job *job, int status)
{
	if (status == SIGNALLED + SIGPIPE || (status == SIGNALLED + SIGTERM && run->is_cancelled))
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

static void finish_job(struct run *run, struct job *job, int status)
{
	int verdict = judge(run, job, status);
	bool is_last = job == vec_last(&run->jobs);

	job->pid = 0;
	run->outcome.status = graver(run->outcome.status, verdict);
	if (is_last)
		run->outcome.is_whole = status == 0;
	/* The readers before a failed one wrote whole streams, which would pass for all the input.
	 */
	if (verdict && (job->last_reader || is_last))
		cancel(run);
	if (!job->last_reader)
		return;
	if (status == 0 && job->stage != job->last_reader && !run->is_cancelled)
		job->pid = start(++job->stage, STDIN_FILENO, job->shared_pipe);
	else
		close(job->shared_pipe);
}

static bool is_running(const struct run *run)
{
	vec_each(job, &run->jobs)
		if (job->pid)
			return true;
	return false;
}

struct outcome run_plan(const struct plan *plan, int output)
{
	struct run run = { 0 };
	int status;
	pid_t ended;

	if (plan->is_diff)
		start_diff(&run, plan, output);
	else
		start_pipeline(&run, &plan->main, output);
	while (is_running(&run) && (ended = wait(&status)) > 0)
		vec_each(job, &run.jobs)
			if (job->pid == ended)
				finish_job(&run, job, family_status(status));
	return run.outcome;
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

int run_option_checks(const struct plan *plan)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	bool wrong = any_wrong_usage(&plan->sides[NEW].filters, nothing) ||
		     any_wrong_usage(&plan->main.filters, nothing);

	close(nothing);
	return wrong ? EXIT_USAGE : 0;
}
