/* The file of a recording: what it may replace, and what stacksample adds to perf's format. */
#pragma once

#include "common/io/replacement.h"

#define HEAP_RECORDING "heap.data"

/* These return 0, or -1 after a message. It replaces only a recording or an empty file. */
int recorded_open(struct replacement *file, const char *name);
/* The recording that it replaces is kept under recorded_previous, if that is one too, or absent. */
int recorded_keep(const struct replacement *file);
const char *recorded_previous(const char *path);
/* False for an empty file, and for a perf.data whose recorder did not come to write its header. */
bool recorded_is_whole(const char *path);

/* A feature section of pairs of a key and a value, each ended by a NUL. perf passes over it. */
enum { FEATURE_FACTS = 224 };

/* Frames that are no code, but names for time. */
enum mark {
	MARK_BLOCKED,
	MARK_RUNNABLE,
	MARK_NO_STACK,
	MARK_SYSTEM_CALL,
	/* CPU time that no sample covers, by its cause. */
	MARK_UNSAMPLED,
	MARK_KERNEL_TIME,
	MARK_SHORT_THREADS,
	MARK_HIDDEN,
	MARK_LOST,
	MARK_COUNT
};

/* Each mark's DSO and function. */
extern const char *const mark_names[MARK_COUNT][2];

/* In a recording, they are made-up kernel symbols of this size, at addresses that no kernel uses.
 */
#define MARKS_START UINT64_C(0xffffffffffff0000)
enum { MARK_BYTES = 16 };

static inline uint64_t mark_address(enum mark mark)
{
	return MARKS_START + (uint64_t)mark * MARK_BYTES + MARK_BYTES / 2;
}

/* MARK_COUNT for any other address. */
static inline enum mark mark_at(uint64_t address)
{
	return (enum mark)MIN((address - MARKS_START) / MARK_BYTES, MARK_COUNT);
}

static inline bool mark_is_gap(enum mark mark)
{
	return mark >= MARK_UNSAMPLED && mark < MARK_COUNT;
}

/*
 * The body of a record of a wake-up, whose trailer names the woken thread. It is one of no lost
 * samples, which perf passes over.
 */
struct recorded_wake {
	uint64_t lost;
	uint32_t tag, by;              /* an enum waker */
	uint32_t waker_pid, waker_tid; /* 0 unless it is a recorded thread */
};

enum { WAKE_TAG = 0x656b6177 };
