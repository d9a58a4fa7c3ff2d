/* Samples in order of time, in bounded memory, for the formats that draw them so. */
#pragma once

#include "common/cost/callpath.h"
#include "common/cost/facts.h"
#include "common/io/sorter.h"

/* A thread through all of its names. */
struct track {
	uint32_t index;
	uint64_t pid, tid; /* made up where the stream has none */
	bool has_pid, has_tid;
	const char *name;
};

struct moment {
	const struct event *event;
	const struct stack *stack;
	const struct track *track;
	struct amount amount;
	uint64_t time, cpu;
	bool is_wait; /* set when it is played */
};

/* What is known of an event on one track. */
struct tally_of_track {
	uint64_t count, last_time;
};

enum { INTERVAL_SIZES = 64 };

struct intervals {
	uint64_t count[INTERVAL_SIZES],
		sum[INTERVAL_SIZES]; /* between a track's samples, by power of two */
};

/* Zeroed but for `format`, it is ready. Make timeline_take the `on_sample` of a struct load. */
struct timeline {
	const char *format;
	struct sorter sorter;
	struct table track_keys;
	VEC(struct track *) tracks;
	struct numbering tally_keys;
	VEC(struct tally_of_track) tallies;
	VEC(struct intervals) intervals; /* by event index */
	struct numbering used_ids;

	/* Set by timeline_play. */
	const struct event *event;
	const struct profile *profile;
	uint64_t typical_interval;
	bool exact;
	int (*visit)(void *context, const struct moment *moment);
	void *context;
};

int timeline_take(void *timeline, const struct row *row, const struct sample *sample,
		  const struct sample_refs *refs);
/* Visits the event's samples. Returns 0, or -1 after a message. */
int timeline_play(struct timeline *timeline, const struct profile *profile,
		  const struct event *event,
		  int (*visit)(void *context, const struct moment *moment), void *context);
/* When a sample stops standing for its thread, whose next sample is at `next` (NONE for never). */
uint64_t timeline_end(const struct timeline *timeline, const struct moment *moment, uint64_t next);
/* Whether a thread's next sample is so near that the callers which both have did not return. */
bool timeline_joins(const struct timeline *timeline, const struct moment *moment,
		    const struct moment *next);
/* The event's samples on a track. */
uint64_t timeline_count(const struct timeline *timeline, const struct event *event,
			const struct track *track);
void timeline_release(struct timeline *timeline);
