/* The events of a recording: what their samples hold, their ids, and their names. */
#pragma once

#include "recording.h"

enum { SMALLEST_ATTR = 64 };
enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_CACHE, TYPE_RAW };

/* The bits of sample_type. */
enum {
	HAS_IP = 1 << 0,
	HAS_TID = 1 << 1,
	HAS_TIME = 1 << 2,
	HAS_ADDR = 1 << 3,
	HAS_READ = 1 << 4,
	HAS_CALLCHAIN = 1 << 5,
	HAS_ID = 1 << 6,
	HAS_CPU = 1 << 7,
	HAS_PERIOD = 1 << 8,
	HAS_STREAM_ID = 1 << 9,
	HAS_RAW = 1 << 10,
	HAS_BRANCHES = 1 << 11,
	HAS_USER_REGS = 1 << 12,
	HAS_USER_STACK = 1 << 13,
	HAS_IDENTIFIER = 1 << 16,
};
#define HAS_SERVER_PIDS (UINT64_C(1) << 31) /* HiPerf's own */

enum {
	BRANCH_ANY = 1 << 3,
	BRANCH_CALL_STACK = 1 << 11,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

struct attr {
	uint64_t type, config;
	uint64_t interval;  /* NONE when sampling by frequency */
	uint64_t frequency; /* or else 0 */
	uint64_t fields, read_format, branch_type, user_regs;
	bool ids_everywhere, inherits, precise, user_only;
	bool has_switch_records, starts_at_exec;
	bool hidden;         /* it gets no event row */
	bool decoded;        /* from a perf_event_attr; otherwise only the name can be relied on */
	const char *name;    /* or NULL */
	struct str spelling; /* once its event row is written */
};

struct attrs {
	VEC(struct attr *) all;
	struct numbering ids;
	VEC(struct attr *) by_id;
	size_t announced;
};

struct attr *attrs_add(struct attrs *attrs, struct attr attr);
/* From the bytes of a perf_event_attr of any size. */
struct attr attr_decode(struct str bytes);
/* True for the event of perf record --off-cpu. */
bool attr_is_off_cpu(const struct attr *attr);
/* True if its periods are nanoseconds on a CPU. */
bool attr_is_clock(const struct attr *attr);
/* True if it is sampled as a thread leaves its CPU. */
bool attr_is_switch(const struct attr *attr);
bool attr_is_waking(const struct attr *attr);
/* How the event's callers were found, for the meta row. */
const char *attr_stack_method(const struct attr *attr);
void attrs_add_id(struct attrs *attrs, struct attr *attr, uint64_t id);
/* NULL for an id that no event has. */
struct attr *attrs_find(const struct attrs *attrs, uint64_t id);
/* The event as samples spell it. */
struct str attr_spelling(struct attrs *attrs, struct attr *attr, struct recording *recording);
/* Whether the recorder, by its events and its command line, watched what it had not started. */
bool attrs_were_attached(const struct attrs *attrs, const char *command);
