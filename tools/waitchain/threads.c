#include "threads.h"

/* Time between two waits was spent running, but no sample speaks for more periods than this. */
enum { PERIODS_A_SAMPLE = 16, DEFAULT_PERIOD = 1000000 };

static uint32_t track_index(struct threads *threads, const struct thread *row, uint64_t pid,
			    uint64_t tid)
{
	const struct repeat *run = row ? row->run : NULL;
	const char *host = row ? row->host : NULL;
	const struct track *track =
		group_of(&threads->tracks, KEY(run, host, tid), pid, tid, run, host);

	return (uint32_t)(track - threads->tracks.at);
}

const struct track *threads_find(const struct threads *threads, const struct thread *row,
				 uint64_t tid)
{
	const struct repeat *run = row ? row->run : NULL;
	const char *host = row ? row->host : NULL;

	return group_find(&threads->tracks, KEY(run, host, tid));
}

/* Until the stacks have their names, a sample is kept as if it began at its time. */
void threads_add_sample(struct threads *threads, const struct sample *sample,
			const struct sample_refs *refs)
{
	uint32_t index;

	if (sample->tid == NONE || sample->time == NONE || !sample->amount.period ||
	    sample->amount.period > UINT64_MAX - sample->time)
		return;
	index = track_index(threads, refs->thread, sample->pid, sample->tid);
	vec_add(&threads->tracks.at[index].spans,
		(struct span){ sample->time, sample->time + sample->amount.period,
			       refs->stack_index, refs->thread ? refs->thread->key.index : NO_INDEX,
			       NO_INDEX, .is_piece = !sample->amount.count });
}

void threads_add_wake(struct threads *threads, const struct wake *wake)
{
	uint32_t index = track_index(threads, wake->thread, wake->pid, wake->tid), waker = NO_INDEX;
	bool names_thread =
		wake->by == WAKER_THREAD || wake->by == WAKER_OWNER || wake->by == WAKER_CREATOR;

	if (!wake->by || word_is_foreign(wake->by) || (names_thread && wake->waker_tid == NONE))
		return;
	if (names_thread) {
		waker = track_index(threads, wake->thread, wake->waker_pid, wake->waker_tid);
		if (wake->by != WAKER_OWNER)
			threads->tracks.at[waker].last_waking =
				MAX(threads->tracks.at[waker].last_waking, wake->time);
	}
	vec_add(&threads->tracks.at[index].wakeups, (struct wakeup){ wake->time, waker, wake->by });
	threads->wakeups++;
}

static int by_start(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->start != b->start)
		return ORDER(a->start, b->start);
	if (a->state != b->state)
		return ORDER(a->state, b->state);
	return a->end != b->end ? ORDER(a->end, b->end) : ORDER(a->stack, b->stack);
}

static int by_time(const void *left, const void *right)
{
	const struct wakeup *a = left, *b = right;

	if (a->time != b->time)
		return ORDER(a->time, b->time);
	return a->by != b->by ? ORDER(a->by, b->by) : ORDER(a->waker, b->waker);
}

/* One track's spans, as they are laid end to end. */
struct layer {
	struct spans laid;
	uint64_t period;
	struct span sample; /* the latest that ran */
	size_t unnamed;     /* the spans from here on have had no sample after them */
};

static uint64_t laid_until(const struct layer *layer, uint64_t otherwise)
{
	return layer->laid.len ? vec_last(&layer->laid)->end : otherwise;
}

static void lay(struct layer *layer, struct span span, uint64_t end)
{
	span.start = laid_until(layer, span.start);
	span.end = end;
	if (span.start < end)
		vec_add(&layer->laid, span);
}

static struct span stackless(enum span_state state, uint32_t row)
{
	return (struct span){ .stack = NO_INDEX, .row = row, .waker = NO_INDEX, .state = state };
}

/* How much running time a sample can speak for. */
static uint64_t reach(const struct layer *layer, const struct span *sample)
{
	uint64_t period = MAX(sample->end - sample->start, layer->period);

	return MIN(period, UINT64_MAX / PERIODS_A_SAMPLE) * PERIODS_A_SAMPLE;
}

/* Running time with no sample at its end has the stack of the one before, if no wait came since. */
static void lay_unsampled(struct layer *layer, uint64_t end, uint32_t row)
{
	struct span span = stackless(SPAN_RUNNING, row);
	uint64_t start = laid_until(layer, end);

	if (start >= end)
		return;
	if (vec_last(&layer->laid)->is_sampled)
		span.stack = layer->sample.stack;
	lay(layer, span, start + MIN(end - start, reach(layer, &layer->sample)));
	lay(layer, stackless(SPAN_UNKNOWN, row), end);
}

static void lend_stack(struct layer *layer)
{
	for (; layer->unnamed < layer->laid.len; layer->unnamed++) {
		struct span *span = &layer->laid.at[layer->unnamed];

		if (span->state == SPAN_RUNNING && span->stack == NO_INDEX)
			span->stack = layer->sample.stack;
	}
}

/* A sample of running is taken at the end of its period. */
static void lay_sample(struct layer *layer, struct span sample)
{
	uint64_t time = sample.start;

	lay_unsampled(layer, time - MIN(time, reach(layer, &sample)), sample.row);
	layer->sample = sample;
	sample.start -= MIN(time, sample.end - time);
	sample.is_sampled = true;
	lay(layer, sample, time);
	lend_stack(layer);
}

/* A wait for a CPU may have been rounded up, and gives way to the wait after it. */
static void lay_wait(struct layer *layer, struct span wait)
{
	struct span *last = layer->laid.len ? vec_last(&layer->laid) : NULL;

	if (last && last->state == SPAN_RUNNABLE && last->start < wait.start)
		last->end = MIN(last->end, wait.start);
	lay_unsampled(layer, wait.start, wait.row);
	lay(layer, wait, wait.end);
}

/* A wake-up ends the part before it. An owner holds until the next is seen, or the wait ends. */
static void lay_blocked(struct layer *layer, struct span wait, const struct track *track,
			size_t *next)
{
	for (; *next < track->wakeups.len && track->wakeups.at[*next].time <= wait.end; ++*next) {
		const struct wakeup *wakeup = &track->wakeups.at[*next];
		struct span part = wait;

		if (wakeup->by == WAKER_OWNER && wakeup->time == wait.end)
			break;
		if (wakeup->time < wait.start || wakeup->by == WAKER_CREATOR)
			continue;
		part.end = wakeup->time;
		if (wakeup->by != WAKER_OWNER) {
			part.by = (uint8_t)wakeup->by;
			part.waker = wakeup->waker;
		} else {
			wait.by = WAKER_OWNER;
			wait.waker = wakeup->waker;
		}
		if (part.by)
			lay_wait(layer, part);
	}
	lay_wait(layer, wait);
}

/* An id that is used again has several births. */
static void lay_births(struct layer *layer, const struct track *track, size_t *next, uint64_t until)
{
	for (; *next < track->wakeups.len && track->wakeups.at[*next].time <= until; ++*next) {
		const struct wakeup *wakeup = &track->wakeups.at[*next];
		struct span unborn = stackless(SPAN_UNBORN, NO_INDEX);

		unborn.by = WAKER_CREATOR;
		unborn.waker = wakeup->waker;
		if (wakeup->by == WAKER_CREATOR)
			lay(layer, unborn, wakeup->time);
	}
}

/* The pieces that an earlier waitchain made of one wait are one wait again. */
static bool goes_on(const struct span *wait, const struct span *next)
{
	return next->is_piece && next->start == wait->end && next->stack == wait->stack;
}

/* The wait at the same place that soon follows this one, or NULL. Time in the queue is free. */
static const struct span *resumption(const struct spans *spans, const struct span *wait)
{
	enum { SPANS_BETWEEN = 32, PART_BETWEEN = 10 };
	const struct span *last = wait + MIN(vec_last(spans) - wait, SPANS_BETWEEN);
	uint64_t between = 0;

	for (const struct span *span = wait + 1; span <= last; span++) {
		if (span->state == SPAN_BLOCKED && span->stack == wait->stack)
			return between <= (wait->end - wait->start) / PART_BETWEEN ? span : NULL;
		between += span->state == SPAN_RUNNABLE ? 0 : span->end - span->start;
	}
	return NULL;
}

/*
 * An alarm only interrupts a wait if the thread goes straight back to it, as PostgreSQL's do after
 * looking for a deadlock. Then it was all along waiting for the thread that woke it in the end.
 */
static void pass_over_alarms(struct spans *spans)
{
	for (size_t i = spans->len; i--;) {
		struct span *span = &spans->at[i];
		const struct span *next;

		if (span->by != WAKER_ALARM)
			continue;
		next = resumption(spans, span);
		span->waker = next ? next->waker : NO_INDEX;
		span->by = span->waker == NO_INDEX ? WAKER_TIMER : WAKER_OWNER;
	}
}

static void arrange(struct threads *threads, struct track *track)
{
	struct layer layer = { .period = threads->period ? threads->period : DEFAULT_PERIOD,
			       .sample = stackless(SPAN_RUNNING, NO_INDEX) };
	size_t next_wakeup = 0, next_birth = 0;

	vec_sort(&track->spans, by_start);
	vec_sort(&track->wakeups, by_time);
	for (size_t i = 0; i < track->spans.len; i++) {
		struct span span = track->spans.at[i];

		lay_births(&layer, track, &next_birth, span.start);
		while (span.state == SPAN_BLOCKED && i + 1 < track->spans.len &&
		       goes_on(&span, &track->spans.at[i + 1]))
			span.end = track->spans.at[++i].end;
		if (span.state == SPAN_RUNNING)
			lay_sample(&layer, span);
		else if (span.state == SPAN_BLOCKED)
			lay_blocked(&layer, span, track, &next_wakeup);
		else
			lay_wait(&layer, span);
	}
	lay_births(&layer, track, &next_birth, NONE);
	if (layer.laid.len)
		lay_unsampled(&layer, track->last_waking, vec_last(&layer.laid)->row);
	lend_stack(&layer);
	pass_over_alarms(&layer.laid);
	vec_release(&track->spans);
	vec_release(&track->wakeups);
	track->spans = layer.laid;
	track->spans.cap = MAX(track->spans.len, 1);
	track->spans.at = reallocate(track->spans.at, track->spans.cap, sizeof(struct span));
}

void threads_arrange(struct threads *threads)
{
	double ran = 0, samples = 0;

	vec_each(track, &threads->tracks)
		vec_each(span, &track->spans) {
			double length = (double)(span->end - span->start);

			span->state = (uint8_t)stack_state(
				threads->profile, threads->profile->stacks.at[span->stack]);
			threads->blocked += span->state == SPAN_BLOCKED ? length : 0;
			ran += span->state == SPAN_RUNNING ? length : 0;
			samples += span->state == SPAN_RUNNING;
		}
	threads->period = samples ? (uint64_t)MIN(ran / samples, 1e18) : 0;
	vec_each(track, &threads->tracks) {
		arrange(threads, track);
		threads->spans += track->spans.len;
	}
}
