/*
 * Walks back from the end of each run. A wait that a thread ended hands the path to that thread;
 * any other span is a part of it. Each step covers new time or reaches a thread that is new at that
 * time, so no input makes it loop, and the samples add up to the time that was walked.
 */
#include "critical.h"

#include <inttypes.h>

#include "common/cost/facts.h"

/* In percent of the path. */
#define DOUBT_TOLD_MIN 5.0

NAMED_VEC(times, uint64_t);

struct path {
	const struct threads *threads;
	struct out *out;
	uint64_t time;             /* all after it has been written */
	struct times starts, ends; /* of the running spans, in order; those before `time` */
	VEC(uint32_t) trail;       /* the tracks that led here; the last is on the path */
	uint64_t *reached;         /* by track: the time at which the path last came to it */
	GROUPS(uint64_t) labelled; /* the ids of thread rows, by thread and busy cores */
	uint64_t length, doubted;  /* the latter waited for an unknown waker while others ran */
	uint64_t last_thread, unsampled; /* the ids of a thread row, and of a stack or 0 */
};

static uint64_t last_id(const struct profile *profile, enum row_kind kind)
{
	uint64_t last = 0;

	vec_each(row, &profile->rows[kind])
		last = MAX(last, ((const struct key *)*row)->id);
	return last;
}

/* The stack for time of which the recording tells no more. */
static uint64_t unsampled_stack(struct path *path)
{
	const struct profile *profile = path->threads->profile;
	const char *name = intern_text(UNSAMPLED_NAME);

	if (!path->unsampled) {
		struct dso dso = { { last_id(profile, ROW_DSO) + 1 },
				   intern_text(UNRECORDED_NAME),
				   .addresses = ADDRESS_NAMED };
		struct func func = {
			{ last_id(profile, ROW_FUNC) + 1 }, &dso, name, NULL, NONE, NONE, NONE
		};
		struct addr addr = { { last_id(profile, ROW_ADDR) + 1 }, &dso };

		path->unsampled = last_id(profile, ROW_STACK) + 1;
		row_write(path->out, ROW_DSO, &dso);
		row_write(path->out, ROW_ADDR, &addr);
		buf_printf(&path->out->buf, "stack\t%" PRIu64 "\t%" PRIu64 "\n", path->unsampled,
			   addr.key.id);
		row_write(path->out, ROW_FUNC, &func);
		row_write(path->out, ROW_LOC,
			  &(struct loc){ &addr, 0, name, NULL, NONE, NONE, &func, NONE,
					 REASON_UNSAMPLED });
	}
	return path->unsampled;
}

static uint64_t labelled_thread(struct path *path, const struct track *track,
				const struct span *span, uint64_t cores)
{
	struct thread row = { .pid = track->pid, track->tid, NULL, track->host, track->run };
	uint32_t index = span->row;
	uint64_t *id = group_of(&path->labelled, KEY(track, index, cores), 0);

	if (*id)
		return *id;
	for (size_t i = 0; index == NO_INDEX && i < track->spans.len; i++)
		index = track->spans.at[i].row;
	if (index != NO_INDEX)
		row = *path->threads->profile->threads.at[index];
	*id = row.key.id = ++path->last_thread;
	row_write(path->out, ROW_THREAD, &row);
	row_write(path->out, ROW_LABEL,
		  &(struct label){ &row, intern_text(BUSY_LABEL), intern_printf("%" PRIu64, cores),
				   intern_text(PLAIN_NUMBER_UNIT) });
	return *id;
}

/* Drops the times from `time` on, and returns the last that is left, or 0. */
static uint64_t last_before(struct times *times, uint64_t time)
{
	while (times->len && *vec_last(times) >= time)
		times->len--;
	return times->len ? *vec_last(times) : 0;
}

/* How many threads ran just before `time`; moves that back, to `from` at most, while as many did.
 */
static uint64_t take_steady(struct path *path, uint64_t from)
{
	uint64_t cores = NONE;

	while (path->time > from) {
		uint64_t change = MAX(last_before(&path->starts, path->time),
				      last_before(&path->ends, path->time));

		if (cores != NONE && cores != path->starts.len - path->ends.len)
			break;
		cores = path->starts.len - path->ends.len;
		path->time = MAX(change, from);
	}
	return cores;
}

/* Writes the span back to `from`, cut wherever the number of busy cores changes. */
static void write_span(struct path *path, const struct track *track, const struct span *span,
		       uint64_t from)
{
	struct sample sample = { str_of(CRITICAL_NAME), .pid = track->pid, track->tid,
				 .cpu = NONE };

	sample.stack = span->stack == NO_INDEX
			       ? unsampled_stack(path)
			       : path->threads->profile->stacks.at[span->stack]->key.id;
	sample.amount.count = span->state == SPAN_RUNNING
				      ? span->is_sampled && path->time == span->end
				      : span->stack != NO_INDEX;
	for (uint64_t end = path->time; end > from; end = path->time) {
		uint64_t cores = take_steady(path, from);

		sample.thread = labelled_thread(path, track, span, cores);
		/* As in every event, a wait has the time of its start, and running that of its end.
		 */
		sample.time = span->state == SPAN_RUNNING ? end : path->time;
		sample.amount.period = end - path->time;
		path->length += sample.amount.period;
		if (cores && span->state == SPAN_BLOCKED && span->by == WAKER_UNKNOWN)
			path->doubted += sample.amount.period;
		sample_write(path->out, &sample);
		sample.amount.count = 0;
	}
}

static uint64_t end_of(const struct track *track)
{
	return track->spans.len ? vec_last(&track->spans)->end : 0;
}

static void step(struct path *path)
{
	const struct track *tracks = path->threads->tracks.at,
			   *track = &tracks[*vec_last(&path->trail)];
	const struct span *span = track_at(track, path->time - 1);
	uint64_t waker_end;

	path->reached[track - tracks] = path->time;
	if (span && span->waker != NO_INDEX && path->reached[span->waker] != path->time) {
		vec_add(&path->trail, span->waker);
	} else if (!span || span->state == SPAN_UNBORN) {
		/* Nothing tells what came before, so the thread that waited for this one goes on.
		 */
		path->trail.len--;
	} else {
		/* A thread wakes the one that joins it a little after its own end. */
		waker_end = span->waker == NO_INDEX ? 0 : end_of(&tracks[span->waker]);
		write_span(path, track, span,
			   MAX(span->start, waker_end < path->time ? waker_end : 0));
	}
}

static uint64_t last_work(const struct track *track)
{
	for (size_t i = track->spans.len; i--;)
		if (track->spans.at[i].state == SPAN_RUNNING)
			return track->spans.at[i].end;
	return 0;
}

/* The tracks that share a clock and an end. */
NAMED_VEC(run, const struct track *);

/* It ends with the thread that worked last. The oldest stands in where a thread's maker is unknown.
 */
static void walk(struct path *path, struct run *run)
{
	const struct track *tracks = path->threads->tracks.at;

	path->starts.len = path->ends.len = path->trail.len = 0;
	vec_each_ptr(track, run)
		vec_each(span, &track->spans)
			if (span->state == SPAN_RUNNING) {
				vec_add(&path->starts, span->start);
				vec_add(&path->ends, span->end);
			}
	vec_sort(&path->starts, by_leading_number);
	vec_sort(&path->ends, by_leading_number);
	vec_rank_ptr(track, run,
		     track->spans.at[track->spans.len > 1 && track->spans.at->state == SPAN_UNBORN]
			     .start);
	vec_add(&path->trail, (uint32_t)(run->at[0] - tracks));
	vec_rank_ptr(track, run, MOST(last_work(track)), MOST(end_of(track)));
	vec_add(&path->trail, (uint32_t)(run->at[0] - tracks));
	path->time = end_of(run->at[0]);
	while (path->trail.len && path->time)
		step(path);
}

int critical_write(const struct threads *threads, struct out *out)
{
	const struct profile *profile = threads->profile;
	struct path path = { threads, out, .last_thread = last_id(profile, ROW_THREAD) };
	struct event event = event_described(CRITICAL_NAME, "ns");
	GROUPS(struct run) runs = { 0 };

	vec_each(track, &threads->tracks) {
		struct run *run =
			track->spans.len ? group_of(&runs, KEY(track->run, track->host), 0) : NULL;

		if (run)
			vec_add(run, track);
	}
	if (!runs.len)
		return msg_error(
			"%s: --critical needs the event wall, with its times; record with: "
			"hotlines --critical -- COMMAND",
			profile->name);
	if (profile_meta(profile, "sliced_by"))
		return msg_error(
			"%s: --critical needs all samples, and this stream is a slice; give the "
			"whole recording, and select afterwards",
			profile->name);
	event.rank = RANK_LEADS;
	row_write(out, ROW_EVENT, &event);
	path.reached = allocate(threads->tracks.len, sizeof(*path.reached));
	vec_each(run, &runs)
		walk(&path, run);
	if (percent(path.doubted, path.length) >= DOUBT_TOLD_MIN)
		meta_write(out, "path_doubt",
			   intern_printf("%.0f", percent(path.doubted, path.length)));
	return 0;
}
