#include "causes.h"

/*
 * N threads in a convoy have N times as many pieces as waits. So the chains that are followed are
 * rationed: so many at first, so many more for each wait, and one for each span, dealt by length.
 */
enum { FIRST_RATION = 1 << 18, RATION_A_WAIT = 1 };

struct wait {
	const struct track *track;
	uint32_t stack;
	uint64_t start, end;
};

static const enum outsider outsiders[] = {
	[WAKER_TIMER] = OUTSIDER_TIMER,     [WAKER_DISK] = OUTSIDER_DISK,
	[WAKER_NETWORK] = OUTSIDER_NETWORK, [WAKER_INTERRUPT] = OUTSIDER_INTERRUPT,
	[WAKER_OUTSIDE] = OUTSIDER_PROCESS,
};

/*
 * Most waits that are shorter than a period have no sample of their cause within them, and one from
 * just outside would blame the code around a lock. They take the latest that did fall within such a
 * wait, at the same place and for a thread of the same name.
 */
static uint32_t running_stack(struct causes *causes, const struct wait *wait,
			      const struct span *span, const struct thread *thread)
{
	const char *name = thread ? thread->name : NULL;
	uint32_t *glimpse;

	if (wait->end - wait->start >= causes->chains.threads->period)
		return span->stack;
	glimpse = group_of(&causes->glimpses, KEY(wait->stack, name), NO_INDEX);
	if (span->is_sampled && span->end <= wait->end)
		*glimpse = span->stack;
	return *glimpse == NO_INDEX && span->is_sampled ? span->stack : *glimpse;
}

static struct piece piece_of(struct causes *causes, const struct wait *wait, struct chain_end end)
{
	const struct profile *profile = causes->chains.threads->profile;
	const struct span *span = end.span;
	struct cause cause = { 0 };
	uint32_t stack;

	if (!span || (end.is_first && !span->by))
		return (struct piece){ 0 };
	cause.what = span->by < COUNT_OF(outsiders) ? outsiders[span->by] : OUTSIDER_NONE;
	cause.state = end.is_first                   ? CAUSE_OUTSIDE
		      : span->state == SPAN_BLOCKED  ? CAUSE_BLOCKED
		      : span->state == SPAN_RUNNABLE ? CAUSE_RUNNABLE
						     : CAUSE_RUNNING;
	if (!end.is_first) {
		cause.thread = span->row == NO_INDEX ? NULL : profile->threads.at[span->row];
		stack = span->state == SPAN_RUNNING
				? running_stack(causes, wait, span, cause.thread)
				: span->stack;
		cause.stack = stack == NO_INDEX ? NULL : profile->stacks.at[stack];
	}
	return (struct piece){ 0, cause, true };
}

#define PIECE_KEY(piece)                                                                           \
	KEY((piece)->cause.state, (piece)->cause.stack, (piece)->cause.thread, (piece)->cause.what)

static bool is_alike(const struct piece *a, const struct piece *b)
{
	return a->is_known == b->is_known && a->cause.state == b->cause.state &&
	       a->cause.stack == b->cause.stack && a->cause.thread == b->cause.thread &&
	       a->cause.what == b->cause.what;
}

static void add_piece(struct causes *causes, struct piece piece, uint64_t length)
{
	if (!causes->pieces.len || !is_alike(vec_last(&causes->pieces), &piece))
		vec_add(&causes->pieces, piece);
	vec_last(&causes->pieces)->length += length;
}

/* False if the ration runs out first. */
static bool cut_exactly(struct causes *causes, const struct wait *wait)
{
	for (uint64_t time = wait->start, until; time < wait->end; time = until) {
		struct chain_end end;

		if (causes->spent >= causes->granted)
			return false;
		causes->spent++;
		end = chain_follow(&causes->chains, wait->track, time);
		until = MIN(end.until, wait->end);
		add_piece(causes, piece_of(causes, wait, end), until - time);
	}
	return true;
}

/* Equal slices, each charged to the cause at a random moment in it: right on average. */
static void cut_by_chance(struct causes *causes, const struct wait *wait, uint64_t slices)
{
	for (uint64_t time = wait->start, length; time < wait->end; time += length, slices--) {
		uint64_t moment;

		length = MAX((wait->end - time) / slices, 1);
		causes->random = causes->random * UINT64_C(6364136223846793005) + 1;
		moment = time + (causes->random >> 16) % length;
		add_piece(
			causes,
			piece_of(causes, wait, chain_follow(&causes->chains, wait->track, moment)),
			length);
	}
}

static void cut(struct causes *causes, const struct wait *wait)
{
	const struct threads *threads = causes->chains.threads;
	double share = (double)(wait->end - wait->start) / threads->blocked;
	uint64_t ration = RATION_A_WAIT + (uint64_t)(share * (double)threads->spans);

	causes->granted = MAX(causes->granted, FIRST_RATION) + ration;
	causes->pieces.len = 0;
	if (cut_exactly(causes, wait))
		return;
	causes->pieces.len = 0;
	cut_by_chance(causes, wait, ration);
}

static uint64_t cause_id(struct causes *causes, struct piece *piece)
{
	size_t known = table_count(&causes->written);

	if (!piece->is_known)
		return 0;
	piece->cause.key.id = table_intern(&causes->written, PIECE_KEY(piece)) + UINT64_C(1);
	if (piece->cause.key.id > known)
		row_write(causes->out, ROW_CAUSE, &piece->cause);
	return piece->cause.key.id;
}

int causes_write(void *context, const struct row *row, const struct sample *sample,
		 const struct sample_refs *refs)
{
	struct causes *causes = context;
	const struct threads *threads = causes->chains.threads;
	const struct wait wait = { threads_find(threads, refs->thread, sample->tid),
				   refs->stack_index, sample->time,
				   sample->time + sample->amount.period };
	struct sample part = *sample;

	(void)row;
	part.cause = 0;
	if (!threads->wakeups || !wait.track || wait.end <= wait.start || sample->tid == NONE ||
	    stack_state(threads->profile, refs->stack) != STATE_BLOCKED) {
		sample_write(causes->out, &part);
		return 0;
	}
	cut(causes, &wait);
	vec_each(piece, &causes->pieces) {
		part.cause = cause_id(causes, piece);
		part.amount.period = piece->length;
		sample_write(causes->out, &part);
		part.time += piece->length;
		part.amount.count = 0;
	}
	return 0;
}
