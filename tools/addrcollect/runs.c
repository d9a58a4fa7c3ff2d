#include "runs.h"

#include <inttypes.h>

#include "common/io/path.h"

struct repeat *runs_keep(struct runs *runs, const struct repeat *run)
{
	struct repeat *kept = profile_put(runs->written, ROW_RUN, run);

	row_write(runs->out, ROW_RUN, kept);
	return kept;
}

/* A pipe's name would tell the user nothing. */
static const char *file_name(const char *name)
{
	return text_is(name, "<stdin>") || path_is_under(name, "/dev/fd") ? NULL
									  : intern_text(name);
}

static const struct repeat *run_of_stream(struct runs *runs, const struct row *row)
{
	if (!runs->made)
		runs->made =
			runs_keep(runs, &(struct repeat){ .name = file_name(row->from->name) });
	return runs->made;
}

int runs_place(struct runs *runs, const struct row *row, struct thread *thread)
{
	if (runs->incoming->rows.runs.len && !thread->run)
		return row_error(row, "this %s is of none of the stream's runs; keep its %s",
				 schemas[row->kind].name,
				 row->kind == ROW_THREAD ? "run_id" : "thread_id");
	if (thread->run || !runs->wanted)
		return 0;
	thread->run = run_of_stream(runs, row);
	return 0;
}

static const char *label(const struct repeat *run)
{
	return run->name ? intern_printf("run %" PRIu64 " (%s)", run->key.id, run->name)
			 : intern_printf("run %" PRIu64, run->key.id);
}

/* Whether the stream being read has this row of the output. */
static bool has(const struct runs *runs, enum row_kind kind, const void *record)
{
	return vec_any(item, &runs->incoming->merged[kind], *item == record);
}

static int check_events(const struct runs *runs, const struct repeat *run)
{
	const struct repeat *first = runs->written->runs.at[0];

	vec_each_ptr(event, &runs->written->events) {
		bool is_new = event->key.index >= runs->earlier_events;

		if (is_new || !has(runs, ROW_EVENT, event))
			return msg_error("%s has the event %s and %s does not; record every run "
					 "with the same events",
					 label(is_new ? run : first), event->name,
					 label(is_new ? first : run));
	}
	return 0;
}

/* A file of the same name in another folder counts if it took the earlier one's place. */
static bool is_other_build(const struct runs *runs, const struct dso *dso,
			   const struct dso *earlier)
{
	if (!dso->build_id || !earlier->build_id || dso->addresses != earlier->addresses ||
	    dso->anchor != earlier->anchor)
		return false;
	return dso->path == earlier->path ||
	       (text_is(path_base(dso->path), path_base(earlier->path)) &&
		!has(runs, ROW_DSO, earlier));
}

/* DSOs of one build have joined, so only those that this stream added can differ. */
static int check_builds(const struct runs *runs, const struct repeat *run)
{
	for (size_t i = runs->dso_runs.len; i < runs->written->dsos.len; i++) {
		const struct dso *dso = runs->written->dsos.at[i];

		for (size_t j = 0; dso->build_id && j < runs->dso_runs.len; j++)
			if (is_other_build(runs, dso, runs->written->dsos.at[j]))
				return msg_error("%s has another build of %s than %s; repeat one "
						 "build, and compare two with hotlines --diff",
						 label(run), dso->path,
						 label(runs->dso_runs.at[j]));
	}
	return 0;
}

static int check_repeats(struct runs *runs)
{
	const struct repeat *run = runs->written->runs.at[runs->earlier_runs];

	/* A run that is too short for a sample may have no event row either. */
	if (runs->earlier_events && runs->incoming->rows.events.len &&
	    (check_events(runs, run) < 0 || check_builds(runs, run) < 0))
		return -1;
	while (runs->dso_runs.len < runs->written->dsos.len)
		vec_add(&runs->dso_runs, run);
	runs->earlier_runs = runs->written->runs.len;
	runs->earlier_events = runs->written->events.len;
	runs->made = NULL;
	return 0;
}

int runs_end_stream(struct runs *runs, const struct row *row)
{
	const struct profile *rows = &runs->incoming->rows;
	bool has_runs;

	if (runs->wanted && !runs->incoming->any_sample && rows->stacks.len)
		return row_error(row, "run %zu has stacks but no samples; keep its sample rows",
				 runs->earlier_runs + 1);
	if (runs->wanted && !rows->runs.len)
		run_of_stream(runs, row);
	has_runs = runs->written->runs.len > runs->earlier_runs;
	if (!has_runs)
		runs->plain_name = intern_text(row->from->name);
	if (runs->plain_name && runs->written->runs.len)
		return msg_error(
			"%s: has no runs, but another input has; add --runs to count it as "
			"one more",
			runs->plain_name);
	return has_runs ? check_repeats(runs) : 0;
}
