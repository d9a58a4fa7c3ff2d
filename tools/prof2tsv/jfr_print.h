/*
 * What the JDK's jfr prints of a recording. Its JSON has exact values, but takes kilobytes for each
 * frame; its text has a short line for a frame, but rounds the values. So the JSON is read without
 * stacks, and the text for the stacks alone.
 */
#pragma once

#include "common/base/group.h"
#include "common/io/input.h"
#include "common/stream/rows.h"

#define JFR_EVENTS                                                                                 \
	"jdk.ExecutionSample,jdk.ObjectAllocationSample,jdk.JavaMonitorEnter,jdk.JavaMonitorWait," \
	"jdk.ActiveSetting,jdk.JVMInformation"

enum jfr_kind { JFR_EXECUTION, JFR_ALLOCATION, JFR_MONITOR_ENTER, JFR_MONITOR_WAIT, JFR_KINDS };

extern const struct jfr_meaning {
	const char *type, *event, *unit;
} jfr_kinds[JFR_KINDS];

struct jfr_event {
	uint64_t time, amount;
	uint32_t thread, stack;
	enum jfr_kind kind;
};

struct jfr_frame {
	const char *method; /* after its class */
	uint64_t line;
};

/* Zeroed but for `name`, it is ready. */
struct jfr {
	const char *name;
	uint64_t sample_type;          /* the id by which settings name jdk.ExecutionSample */
	uint64_t period, first_period; /* of execution samples, in nanoseconds; or 0 */
	uint64_t pid;                  /* or 0 */
	VEC(struct jfr_event) events;
	GROUPS(struct thread) threads;
	GROUPS(struct jfr_frame) frames; /* by their text */
	struct table stacks;             /* lists of the indexes of frames */
	uint64_t samples, cut_samples;
};

/* Call them in this order. Each returns 0, or -1 after a message. */
int jfr_read_metadata(struct jfr *jfr, struct input *text);
int jfr_read_values(struct jfr *jfr, struct input *json);
int jfr_read_stacks(struct jfr *jfr, struct input *text);
