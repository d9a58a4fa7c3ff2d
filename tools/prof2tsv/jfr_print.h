/*
 * What the JDK's jfr prints of a recording. Its JSON has exact values, but takes kilobytes for each
 * frame; its text has a short line for a frame, but rounds the values. So the JSON is read without
 * stacks, and the text for the stacks alone.
 */
#pragma once

#include "common/io/input.h"
#include "jvm_sources.h"
#include "named.h"

#define JFR_EVENTS                                                                                 \
	"jdk.ExecutionSample,jdk.ObjectAllocationSample,jdk.JavaMonitorEnter,jdk.JavaMonitorWait," \
	"jdk.ActiveSetting,jdk.JVMInformation"

enum jfr_kind { JFR_EXECUTION, JFR_ALLOCATION, JFR_MONITOR_ENTER, JFR_MONITOR_WAIT, JFR_KINDS };

struct jfr_event {
	uint64_t time, amount;
	uint32_t thread;
	enum jfr_kind kind;
};

/* Zeroed but for `name` and `named.out`, it is ready. */
struct jfr {
	const char *name;
	struct named_writer named;
	uint64_t sample_type;          /* the id by which settings name jdk.ExecutionSample */
	uint64_t period, first_period; /* of execution samples, in nanoseconds; or 0 */
	uint64_t pid;                  /* or 0 */
	VEC(struct jfr_event) events;
	GROUPS(struct thread) threads;
	GROUPS(struct spelled_frame) frames; /* by their text */
	uint64_t stacks, cut_stacks;         /* of execution samples */
	struct jvm_sources sources;
};

/* Call them in this order. Each returns 0, or -1 after a message. */
int jfr_read_metadata(struct jfr *jfr, struct input *text);
int jfr_read_values(struct jfr *jfr, struct input *json);
/* Writes the stream, all but its end. */
int jfr_write_stacks(struct jfr *jfr, struct input *text);
