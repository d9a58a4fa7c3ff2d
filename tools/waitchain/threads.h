/* What each thread did at each time, and who ended its waits. */
#pragma once

#include "common/cost/profile.h"
#include "common/cost/via.h"

enum span_state {
	SPAN_RUNNING = STATE_RUNNING,
	SPAN_BLOCKED = STATE_BLOCKED,
	SPAN_RUNNABLE = STATE_RUNNABLE,
	SPAN_UNBORN,  /* the time before the thread was made; its creator is the waker */
	SPAN_UNKNOWN, /* no sample or wait accounts for it */
};

struct span {
	uint64_t start, end;
	uint32_t stack; /* index of a stack row; NO_INDEX if unborn, unknown or never sampled */
	uint32_t row;   /* index of a thread row, or NO_INDEX */
	uint32_t waker; /* index of a track, or NO_INDEX */
	uint8_t state;  /* enum span_state */
	uint8_t by;     /* enum waker; WAKER_UNKNOWN unless it is blocked or unborn */
	/* A running span has a sample at its very end, or else borrows the stack of a near one. */
	bool is_sampled;
	bool is_piece; /* while reading: it counts 0, so it may go on from the span before */
};

NAMED_VEC(spans, struct span);

struct wakeup {
	uint64_t time;
	uint32_t waker;
	enum waker by;
};

/* One thread, under all of its names. */
struct track {
	uint64_t pid, tid;
	const struct repeat *run;
	const char *host;
	struct spans
		spans; /* once arranged: in order, none empty, each starting where the last ends */
	VEC(struct wakeup) wakeups;
	uint64_t last_waking; /* when it last woke another, which may be after its exit */
};

/* Zeroed but for `profile`, it is empty. */
struct threads {
	struct profile *profile;
	const struct event *event; /* the one with waits, or NULL */
	GROUPS(struct track) tracks;
	uint64_t period; /* the mean of the samples that ran; 0 without any */
	uint64_t wakeups, spans;
	double blocked; /* the length of all blocked spans */
};

void threads_add_sample(struct threads *threads, const struct sample *sample,
			const struct sample_refs *refs);
void threads_add_wake(struct threads *threads, const struct wake *wake);
/* Call it once the whole stream has been read. */
void threads_arrange(struct threads *threads);

/* `row` may be NULL. Returns NULL for a thread that nothing told of. */
const struct track *threads_find(const struct threads *threads, const struct thread *row,
				 uint64_t tid);

/* The span with start <= time < end, or NULL. */
static inline const struct span *track_at(const struct track *track, uint64_t time)
{
	size_t over = vec_count_leading(span, &track->spans, span->end <= time);

	return over < track->spans.len && track->spans.at[over].start <= time
		       ? &track->spans.at[over]
		       : NULL;
}
