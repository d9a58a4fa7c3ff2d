/* What every input format comes to: facts about the recording, and the rows that tell them. */
#pragma once

#include "common/binary/finder.h"
#include "common/binary/kallsyms.h"
#include "common/binary/symtab.h"
#include "common/stream/event.h"
#include "common/stream/profile_file.h"
#include "common/stream/sample.h"

enum recorder { RECORDER_PERF, RECORDER_HIPERF, RECORDER_SIMPLEPERF };

/* What the recording says about one file. */
struct file_info {
	const char *build_id;
	/* If `placed`, the file offset `exec_offset` has the address `exec_vaddr`. */
	bool placed, absolute;
	uint64_t exec_vaddr, exec_offset;
	struct symtab symbols;
	struct str text; /* of a map of JIT code that the recording carries under its file name */
};

/* Each is 0 if unknown. The generation tells apart files that had one inode number in turn. */
struct file_id {
	uint64_t device, inode, generation;
};

/* One of the files that were mapped from a path. */
struct file_version {
	struct file_id id;
	bool replaced;   /* the path held another file when the recording ended */
	bool superseded; /* another was mapped from the path later */
	struct file_version *earlier;
};

/* A DSO. Its row is written, and its id given, when a frame first lies in it. */
struct module {
	struct dso dso;
	uint64_t pid;                       /* of JIT code; NONE for the kernel's */
	struct file_info *info;             /* or NULL */
	uint64_t symbol_shift;              /* from the addresses of info->symbols to the DSO's */
	const struct file_version *version; /* or NULL */
	uint64_t samples;                   /* that end in it */
	const char
		*started_as; /* of a program: the name that all its processes ran it by, or NULL */
	bool moved;          /* a library's code, taken to have been copied to anonymous memory */
	bool keeps_hits;
	struct numbering hit_set;
	VEC(uint64_t) hits; /* the addresses of its frames, to choose its sym rows */
};

struct event_traits {
	bool user_only; /* it was not counted in the kernel */
	bool precise;   /* a sample has the very instruction that it is about */
};

struct reader_options {
	struct finder finder;
	struct kallsyms kallsyms; /* from --kallsyms */
	struct strings perf_maps;
	const char *text_path; /* from --save-text */
	bool fold, wall, may_be_empty;
};

struct recording {
	struct out *out;
	const char *name; /* for messages */
	const char *path; /* NULL for standard input */
	struct reader_options *options;
	const struct profile_file *file;

	enum recorder recorder;
	const char *format, *arch, *host, *release, *command;
	const char *stacks; /* how callers were found: "fp", "dwarf", "lbr", "text" or "none" */
	struct kallsyms kallsyms; /* a list that the recording carries */
	const char *first_exec;   /* the name that the first exec gave its process, or NULL */
	const char *sampler; /* the source of stacksample's samples; NULL for another recorder */
	bool is_attached;    /* to a program that was running already, or to the whole machine */
	bool begun;

	struct table file_paths, module_keys, thread_keys, event_names, count_keys;
	VEC(struct file_info *) files;
	VEC(struct module *) modules;
	VEC(struct module *) written; /* by id, less one */
	struct numbering mapped_paths;
	VEC(struct file_version *) versions; /* the latest of each mapped path */
	VEC(uint64_t) counts;
	struct module *unknown;
	uint64_t samples;
	struct arena arena;
};

/* The record for a path, made if need be. */
struct file_info *recording_file(struct recording *recording, const char *path);
/* NULL if the recording says nothing about the path. */
struct file_info *recording_find_file(const struct recording *recording, const char *path);
/* The module that `wanted` describes; `pid` tells namesakes apart, such as JIT code. */
struct module *recording_module(struct recording *recording, struct dso wanted, uint64_t pid);
struct module *recording_unknown(struct recording *recording);
/* Gives the module its build id, if the recording has one for it. */
void recording_identify(const struct recording *recording, struct module *module);
/* Appends a frame to a spelled-out stack. */
void recording_frame(struct recording *recording, struct buf *frames, struct module *module,
		     uint64_t address);
/* The id of a thread's row. Any argument may be unknown. */
uint64_t recording_thread(struct recording *recording, uint64_t pid, uint64_t tid,
			  const char *name);
/* Writes an event row, and returns the event as samples spell it. Namesakes get a "#2". */
struct str recording_event(struct recording *recording, struct event event,
			   struct event_traits traits);
void recording_sample(struct recording *recording, const struct sample *sample);
/* Adds to one of the counts that end up in meta rows. */
void recording_count(struct recording *recording, const char *key, uint64_t count);
/* Prints a warning and keeps it in the stream, for the report. */
void recording_warn(struct recording *recording, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* True if it was made on this machine, under the kernel that runs now. */
bool recording_is_local(const struct recording *recording);
bool recording_is_hongmeng(const struct recording *recording);
bool recording_is_arm(const struct recording *recording);
/* The list of symbols for a module of the kernel, or NULL. */
const struct kallsyms *recording_kallsyms(const struct recording *recording,
					  const struct module *module);
/* Writes the counts and the end row. */
void recording_end(struct recording *recording);

/* The address of the call that returns to `address`. */
static inline uint64_t step_back(uint64_t address, bool arm)
{
	return (arm ? address & ~UINT64_C(1) : address) - 1; /* bit 0 only marks Thumb code */
}
