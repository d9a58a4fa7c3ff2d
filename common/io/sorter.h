/* Puts records in order of time, stably, in bounded memory: what does not fit goes to a spool. */
#pragma once

#include "common/io/out.h"

struct sorter_entry {
	uint64_t time, tag;
	uint32_t at, len : 31, generation : 1;
};

struct sorter_sequence {
	uint64_t at, end; /* in the spool */
	struct buf buf;
	size_t next;
};

/* Zeroed but for `deliver` and `context`, it is empty. */
struct sorter {
	/* Gets each record with its tag. Returns 0, or -1 after a message. */
	int (*deliver)(void *context, struct str record, uint64_t tag);
	void *context;

	VEC(struct sorter_entry) entries, scratch;
	struct buf bytes[2]; /* of this round's records and the last's */
	unsigned generation;
	uint64_t latest, safe;
	bool has_rounds;

	struct out spool;
	uint64_t spooled, last_spooled_time;
	VEC(struct sorter_sequence) sequences;
};

/* These return 0, or -1 after a message. */
int sorter_add(struct sorter *sorter, uint64_t time, struct str record, uint64_t tag);
/* Promises that no later record is older than the newest one before the previous call. */
int sorter_end_round(struct sorter *sorter);
int sorter_finish(struct sorter *sorter);
void sorter_release(struct sorter *sorter);
