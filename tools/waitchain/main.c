/* waitchain: follow wake-ups, to give each wait its causes and to find the critical path. */
#include "causes.h"
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "common/io/spool.h"
#include "critical.h"

struct job {
	struct profile profile;
	struct threads threads;
	struct out out, held; /* the samples with waits are held until all wake-ups are known */
	bool critical;
};

static int take_sample(struct job *job, const struct row *row)
{
	struct sample_refs refs;
	struct sample sample;

	if (profile_sample(&job->profile, row, &sample, &refs) < 0)
		return -1;
	job->profile.any_sample = true;
	if (!job->threads.event && event_has_waits(refs.event)) {
		job->threads.event = refs.event;
		if (spool_open(&job->held) < 0)
			return -1;
	}
	if (refs.event == job->threads.event)
		threads_add_sample(&job->threads, &sample, &refs);
	row_copy(refs.event == job->threads.event ? &job->held : &job->out, row);
	return 0;
}

/* The event of the critical path is ours, though its rows are of a reader's kinds. */
static bool is_stale(const struct row *row)
{
	return row_stage(row) >= STAGE_WAITCHAIN ||
	       ((row->kind == ROW_SAMPLE || row->kind == ROW_EVENT) &&
		str_starts(row->columns, CRITICAL_NAME "\t"));
}

static int take_row(struct job *job, const struct row *row)
{
	const void *record;

	/* It says that samples are gone, which periodagg has to know. */
	if (row->kind == ROW_SELECT)
		row_copy(&job->out, row);
	if (is_stale(row))
		return 0;
	if (row->kind == ROW_SAMPLE)
		return take_sample(job, row);
	row_copy(&job->out, row);
	if (row->kind == ROW_OTHER)
		return 0;
	record = profile_add(&job->profile, row);
	if (record && row->kind == ROW_WAKE)
		threads_add_wake(&job->threads, record);
	return record ? 0 : -1;
}

static int run(struct job *job, struct stream *in)
{
	struct causes causes = { &job->out, { &job->threads } };
	struct row row = { 0 };
	int rc;

	stream_begin(&job->out);
	stream_flush_before_reading(in, &job->out);
	while ((rc = stream_next(in, &row)) > 0)
		if (take_row(job, &row) < 0)
			return -1;
	if (rc < 0 || profile_require_samples(&job->profile) < 0 ||
	    profile_require_locs(&job->profile, "symbatch") < 0)
		return -1;
	threads_arrange(&job->threads);
	if (job->threads.event &&
	    profile_replay(&job->profile, &job->held, causes_write, &causes) < 0)
		return -1;
	if (job->critical && critical_write(&job->threads, &job->out) < 0)
		return -1;
	return stream_finish(&job->out);
}

int main(int argc, char **argv)
{
	struct job job = { .threads.profile = &job.profile };
	const struct option_spec options[] = {
		{ "critical", NULL, "add the event critical: what the elapsed time consisted of",
		  OPTION_FLAG, &job.critical },
		{ 0 },
	};
	const struct tool tool = {
		"waitchain",
		"[STREAM]",
		"Follow wake-ups: give each wait the stacks that caused it.",
		"perf-dump2tsv --wall perf.data | addrcollect | symbatch | waitchain | periodagg",
		schema_describe(STAGE_WAITCHAIN),
		options
	};
	struct stream in = stream_over(cli_parse(&tool, argc, argv));
	int rc;

	job.out = out_to_stdout();
	rc = run(&job, &in);
	stream_close(&in);
	return cli_status(rc);
}
