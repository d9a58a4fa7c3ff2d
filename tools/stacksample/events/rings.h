/* The kernel's perf events for some threads, and the buffer on each CPU that their records go to.
 */
#pragma once

#include <poll.h>

#include "common/base/buf.h"
#include "common/proc/perf_events.h"

/* Each CPU has a ring for each, so that other programs' wake-ups cannot crowd out samples. */
enum lane { LANE_SAMPLES, LANE_WAKEUPS, LANES };

#define EVERY_THREAD UINT32_MAX

struct ring {
	struct perf_event_mmap_page *control; /* NULL until it is mapped */
	const char *data;
	size_t size;
	int fd;
	uint64_t head, tail; /* of the records being taken */
	uint64_t next_time;
};

/* Zeroed but for the first two, it has no events. */
struct rings {
	size_t cpus, wanted_bytes;
	struct ring *of_cpu; /* one lane after the other */
	VEC(int) events;
	VEC(struct pollfd) polled; /* the first is left to the caller */
	struct buf joined;         /* a record that wraps around */
};

/* The size of ring that the user may lock in memory for each of that many CPUs. */
size_t rings_affordable(size_t cpus);
/* The size that each ring of the lane should have. */
size_t rings_bytes(const struct rings *rings, enum lane lane);
/*
 * Opens the event for the thread on every CPU. Its samples must start with the IP, the ids and the
 * time, and its other records end with the time. Returns 0, or an errno.
 */
int rings_add(struct rings *rings, enum lane lane, struct perf_event_attr attr, uint32_t tid);
/* Gives `take` each record up to that time, in order of time. */
void rings_drain(struct rings *rings, uint64_t until,
		 void (*take)(void *context, enum lane lane, struct str record), void *context);
void rings_release(struct rings *rings);
