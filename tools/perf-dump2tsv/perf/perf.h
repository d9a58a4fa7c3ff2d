/*
 * The reader of perf.data, whoever wrote it. The data flows through its files in this order:
 *
 *   file.c      the header and the sections
 *   features.c  what the recorder noted about the run (also hiperf.c, simpleperf.c, stacksample.c)
 *   framing.c   bytes to records, which are then put in order of time
 *   tool.c      the recorder's own records
 *   records.c   each record's effect on the machine
 *   common_fields.c  the event, time and thread that any record carries
 *   sample.c    a sample's fields
 *   deferred.c  samples that wait for their user callers
 *   stack.c     its frames (also copied.c)
 *   wall.c      under --wall, the time between samples (see wall_state.h)
 *   wakes.c     and who ended each wait
 */
#pragma once

#include "common/base/cursor.h"
#include "common/io/sorter.h"
#include "common/stream/profile_file.h"
#include "common/stream/recorded.h"
#include "copied.h"
#include "tools/perf-dump2tsv/attr.h"
#include "wall_state.h"

enum record_type {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_THROTTLE = 5,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_SWITCH = 14,
	RECORD_SWITCH_CPU_WIDE = 15,
	RECORD_KSYMBOL = 17,
	RECORD_DEFERRED_CHAIN = 22,
	RECORD_LAST_OF_KERNEL = 22,
	RECORD_FIRST_OF_TOOL = 64,
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_THREAD_MAP = 73,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_LAST_OF_TOOL = 86,
	RECORD_FIRST_OF_SIMPLEPERF = 32769,
	RECORD_SPLIT = 32772,
	RECORD_SPLIT_END = 32773,
};

enum { RECORD_HEADER_BYTES = 8, BRANCH_BYTES = 24 };
enum { MISC_EXEC = 1 << 13 };
/* No ordinary record has room for more; this leaves room for unwound frames after them. */
enum { CHAIN_MAX_ENTRIES = 8192 };

struct record {
	uint32_t type, misc;
	struct str body;
	uint64_t offset; /* in the file, for messages */
};

struct perf_sample {
	struct attr *attr;
	enum cpu_mode mode;
	uint64_t ip, pid, tid, time, cpu, period; /* all but the period may be NONE */
	uint64_t count;                           /* 1, but 0 for time that no sample covers */
	struct str counters;                      /* entries of counter_bytes, value first */
	size_t counter_bytes, counter_id_at;
	struct str raw, chain, branches, server_pids, regs, stack;
	uint64_t regs_abi, stack_size;
	uint64_t stack_id; /* HiPerf's, or 0 */
	bool deferred;     /* the user part of its chain comes in a later record */
	uint64_t cookie;   /* which that record repeats */
};

struct known_stack {
	struct str spelling;
	/* Under --fold: the event and thread of its last sample, and their samples since. */
	struct attr *attr;
	uint64_t thread, pid, tid;
	struct amount repeats;
};

/* Spelled-out stacks by their raw form: most samples repeat an earlier one's. */
struct stack_cache {
	struct table keys;
	VEC(struct known_stack) known;
	struct known_stack uncached;
	struct arena arena;
	struct buf key, frames;
};

/* With --call-graph fp,defer: each thread's samples since it last entered the kernel. */
struct deferred {
	struct numbering tids;
	VEC(struct waiting_thread *) threads;
	struct buf frames;
	uint64_t unanswered;
};

struct branch_counts {
	struct table keys;
	VEC(uint64_t) counts;
};

struct perf {
	struct recording *recording;
	struct attrs attrs;
	struct machine machine;
	struct sorter sorter;
	struct stack_cache stacks;
	struct deferred deferred;
	struct wall wall;
	struct branch_counts branches;
	uint64_t first_time, last_time; /* of the records so far; 0 before any */
	uint64_t unknown_records;
	uint32_t unknown_type; /* of the last of them */
	bool piped, unfinished, directory, has_hardware_trace;
	bool callers_stepped; /* the recorder has already moved callers back into their calls */
	struct table counter_keys;
	VEC(uint64_t) counter_values;
	struct copied_stacks copied;

	struct module *marks[MARK_COUNT];
	const char *usage;       /* stacksample's fact of that name, or NULL */
	struct strings warnings; /* and those */
	bool leaves_out_waits;   /* it was made with --wall, and is read without */

	bool old_hiperf, has_stack_table;
	struct numbering node_keys; /* HiPerf's table of stacks, by pid and index */
	VEC(uint64_t) nodes;
	struct buf expanded;
	struct buf joined; /* the pieces of a record that simpleperf split */
};

#define perf_error(perf, offset, what)                                                             \
	msg_error("%s: byte %llu: %s; the file is damaged, so copy or record it again",            \
		  (perf)->recording->name, (unsigned long long)(offset), what)

/* All of these that return an int give 0, or -1 after a message. */
int perf_read(struct recording *recording, struct profile_file *file);

bool perf_feature_is_used(uint64_t feature);
int perf_feature(struct perf *perf, uint64_t feature, struct str bytes, uint64_t offset);
/* One entry of the build-id table; `body` follows its record header. */
void perf_build_id(struct perf *perf, uint32_t misc, struct str body);

/* Reads the records in the next `len` bytes of the input, or up to its end if `len` is NONE. */
int perf_read_records(struct perf *perf, struct input *in, uint64_t len);
/* Handles a record of the tool's own, which has no time. */
int perf_tool_record(struct perf *perf, const struct record *record);
/* Handles one of the kernel's records; a struct sorter's `deliver`. */
int perf_deliver(void *perf, struct str bytes, uint64_t offset);

static inline uint64_t word_from_end(struct str body, size_t words)
{
	return words * 8 <= body.len ? number_at(body, body.len - words * 8, 8) : 0;
}

static inline size_t words_of(uint64_t fields, uint64_t which)
{
	size_t count = 0;

	for (fields &= which; fields; fields &= fields - 1)
		count++;
	return count;
}

/* The event that a kernel record belongs to; NULL if there are none yet or its id is unknown. */
struct attr *perf_attr_of(const struct perf *perf, const struct record *record);
/* False if the record tells no time. */
bool perf_time_of(const struct perf *perf, const struct record *record, uint64_t *time);
/* The recorder gives time 0 to what existed before it began, and --off-cpu this to its sums. */
#define OFF_CPU_SUM_TIME (UINT64_MAX << 32)

static inline bool is_real_time(uint64_t time)
{
	return time && time < OFF_CPU_SUM_TIME;
}

/* The trailer of a record that is no sample, which starts with the pid and tid if it has them. */
struct str perf_trailer(const struct attr *attr, const struct record *record);
int perf_sample(struct perf *perf, const struct record *record);
/* The sample's spelled-out stack, valid until the next call. */
struct known_stack *perf_stack(struct perf *perf, const struct perf_sample *sample);
/* Writes the samples that a stack has been holding back. */
void perf_write_repeats(struct perf *perf, struct known_stack *stack);

void branches_count(struct perf *perf, const struct perf_sample *sample);
/* Call it after the last sample. */
void branches_write(struct perf *perf);

/* Keeps the sample's row until its user callers come. */
void deferred_hold(struct perf *perf, const struct perf_sample *sample, const struct sample *row);
void deferred_read_chain(struct perf *perf, const struct record *record, struct cursor *cursor);
/* Writes the samples whose callers never came, with a warning. */
void deferred_finish(struct perf *perf);

/* Sees each of the kernel's records before the machine does. */
int wall_read_record(struct perf *perf, const struct record *record);
void wall_read_thread_map(struct perf *perf, struct cursor *cursor);
/* `attr` and `period` differ from the sample's own where it carries a group's counters. */
void wall_read_sample(struct perf *perf, const struct perf_sample *sample, const struct attr *attr,
		      uint64_t period, struct str frames);
void wall_finish(struct perf *perf);

/* Takes a record of lost samples, which may be stacksample's of a wake-up. */
void wakes_read_record(struct perf *perf, const struct record *record, uint64_t time);
/* Takes a sample of sched:sched_waking. */
void wakes_read_sample(struct perf *perf, const struct perf_sample *sample);
/* Fills in the thread row. Under --fold it writes nothing. */
void wake_write(struct perf *perf, struct wake wake);

void stacksample_read_facts(struct perf *perf, struct cursor *cursor);
/* Call it after the last sample. */
void stacksample_finish(struct perf *perf);
/* Appends a frame that is no code, but a name for the time. */
void perf_add_mark(struct perf *perf, struct buf *frames, enum mark mark);

/* MARK_COUNT unless stacksample put a mark at that address. */
static inline enum mark perf_mark_at(const struct perf *perf, uint64_t address)
{
	return perf->recording->sampler ? mark_at(address) : MARK_COUNT;
}

void hiperf_read_files(struct perf *perf, struct cursor *cursor);
void hiperf_read_stacks(struct perf *perf, struct cursor *cursor);
/* The call chain that a stack id stands for, valid until the next call. */
struct str hiperf_expand_stack(struct perf *perf, uint64_t pid, uint64_t stack_id);

void simpleperf_read_meta(struct perf *perf, struct cursor *cursor);
void simpleperf_read_files(struct perf *perf, struct cursor *cursor);
void simpleperf_read_protobuf_files(struct perf *perf, struct cursor *cursor);
int simpleperf_record(struct perf *perf, const struct record *record);

static inline struct record record_of(struct str bytes, uint64_t offset)
{
	return (struct record){ (uint32_t)number_at(bytes, 0, 4), (uint32_t)number_at(bytes, 4, 2),
				str_from(bytes, RECORD_HEADER_BYTES), offset };
}

/* A process or thread id, where all ones is none. */
static inline uint64_t cursor_task_id(struct cursor *cursor)
{
	uint32_t id = cursor_u32(cursor);

	return id == UINT32_MAX ? NONE : id;
}
