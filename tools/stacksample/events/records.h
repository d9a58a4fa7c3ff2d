/* What each of the kernel's records does to a session. */
#pragma once

#include "tools/stacksample/session.h"

/* The fields of a sample. Those of the registers and the stack follow, where we can unwind. */
#define SAMPLE_FIELDS                                                                              \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |                \
	 PERF_SAMPLE_CALLCHAIN)

/* A task's `source`. Its switches tell the times of a thread that ends before /proc is asked. */
struct switched {
	struct times unread; /* since /proc was last asked */
	uint64_t since;      /* its last switch, or that reading */
	enum { IS_BLOCKED, IS_QUEUED, IS_RUNNING } state;
	bool has_moved; /* since that reading */
};

/* Takes one record of LANE_SAMPLES, with its header. */
void records_take(struct session *session, struct str record);
/* Brings up to date the account of each thread that has run. */
void records_settle(struct session *session, uint64_t time);
