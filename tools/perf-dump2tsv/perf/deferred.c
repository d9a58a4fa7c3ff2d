/*
 * Deferred call chains. Linux reads a thread's user stack once, as the thread leaves the kernel,
 * and a cookie ties that chain to the samples taken meanwhile. Declared in perf.h.
 */
#include <inttypes.h>

#include "perf.h"

struct waiting_sample {
	struct sample row; /* of its frames only the length is valid */
	bool in_user;      /* so the user chain starts with its IP again */
};

struct waiting_thread {
	uint64_t cookie;
	VEC(struct waiting_sample) samples;
	struct buf frames;  /* theirs, end to end */
	struct buf callers; /* empty until the chain comes */
};

static void write_waiting(struct perf *perf, struct waiting_thread *thread)
{
	struct buf *frames = &perf->deferred.frames;
	struct str rest = buf_view(&thread->frames);

	vec_each(sample, &thread->samples) {
		struct str callers = buf_view(&thread->callers);

		perf->deferred.unanswered += !callers.len;
		if (sample->in_user && callers.len)
			str_cut(&callers, ';');
		frames->len = 0;
		buf_str(frames, str_first(rest, sample->row.frames.len));
		rest = str_from(rest, frames->len);
		if (callers.len) {
			buf_char(frames, ';');
			buf_str(frames, callers);
		}
		sample->row.frames = buf_view(frames);
		recording_sample(perf->recording, &sample->row);
	}
	thread->samples.len = thread->frames.len = 0;
}

/* A new cookie means that no chain will come for the old one. */
static struct waiting_thread *thread_at(struct perf *perf, uint64_t tid, uint64_t cookie)
{
	struct deferred *deferred = &perf->deferred;
	uint32_t index = numbering_intern(&deferred->tids, tid);
	struct waiting_thread *thread;

	if (index == deferred->threads.len)
		vec_add(&deferred->threads, allocate(1, sizeof(*thread)));
	thread = deferred->threads.at[index];
	if (thread->cookie != cookie) {
		write_waiting(perf, thread);
		thread->cookie = cookie;
		thread->callers.len = 0;
	}
	return thread;
}

void deferred_hold(struct perf *perf, const struct perf_sample *sample, const struct sample *row)
{
	struct waiting_thread *thread = thread_at(perf, sample->tid, sample->cookie);

	vec_add(&thread->samples, (struct waiting_sample){ *row, sample->mode == MODE_USER });
	buf_str(&thread->frames, row->frames);
	/* A sample can still be taken between the chain and the return to user code. */
	if (thread->callers.len)
		write_waiting(perf, thread);
}

void deferred_read_chain(struct perf *perf, const struct record *record, struct cursor *cursor)
{
	struct perf_sample user = { .attr = perf_attr_of(perf, record),
				    .mode = MODE_USER,
				    .ip = NONE };
	uint64_t cookie = cursor_u64(cursor);
	struct waiting_thread *thread;
	struct cursor trailer;

	user.chain = cursor_take_array(cursor, cursor_u64(cursor), 8);
	if (!user.attr || !user.chain.len || cursor->overrun)
		return;
	trailer = cursor_over(perf_trailer(user.attr, record));
	user.pid = cursor_task_id(&trailer);
	user.tid = cursor_task_id(&trailer);
	thread = thread_at(perf, user.tid, cookie);
	thread->callers.len = 0;
	buf_str(&thread->callers, perf_stack(perf, &user)->spelling);
	write_waiting(perf, thread);
}

void deferred_finish(struct perf *perf)
{
	vec_each_ptr(thread, &perf->deferred.threads)
		write_waiting(perf, thread);
	if (perf->deferred.unanswered)
		recording_warn(
			perf->recording,
			"the deferred user callers of %" PRIu64 " samples never came (the thread "
			"or the recording ended first, or records were lost), so callers' totals "
			"are too low by those; record with --call-graph fp, without defer",
			perf->deferred.unanswered);
}
