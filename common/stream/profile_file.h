/* A profile to be read: a file or a pipe, gzipped or not, told by its content. */
#pragma once

#include <time.h>

#include "common/io/input.h"
#include "common/io/out.h"

/* The comment with which hotlines --count says how many processes its callgrind file lacks. */
#define LOST_PROCESSES_MARK "# lost processes: "
/* How a heap profile of jemalloc's starts. */
#define JEMALLOC_MARK "heap_v2/"

/* The cure in a message that refuses a file of no known format. */
#define FORMATS_READ                                                                               \
	"hotlines reads perf.data, the text of perf script or hiperf dump, pprof, callgrind, "     \
	"cachegrind, folded stacks, jemalloc's and JavaScript profiles, JFR, speedscope's and "    \
	"the "                                                                                     \
	"Firefox Profiler's JSON, and its own streams"

enum profile_format {
	FORMAT_UNKNOWN,
	FORMAT_EMPTY,
	FORMAT_PERF,
	FORMAT_PERF_SWAPPED,
	FORMAT_PERF_FIRST,
	FORMAT_DUMP,
	FORMAT_STREAM,
	FORMAT_JSON,
	FORMAT_UTF16,
	FORMAT_TEXT,
	FORMAT_PPROF,
	FORMAT_CALLGRIND, /* or cachegrind */
	FORMAT_FOLDED,
	FORMAT_JEMALLOC,
	FORMAT_JFR,
	FORMAT_SPEEDSCOPE,
	FORMAT_FIREFOX,
};

/* What the manual calls a format of prof2tsv's; NULL for any other. */
const char *format_of_prof2tsv(enum profile_format format);

static inline bool format_is_for_prof2tsv(enum profile_format format)
{
	return format_of_prof2tsv(format);
}

struct profile_file {
	struct input input; /* the content, with any gzip removed */
	enum profile_format format;
	uint64_t size; /* of the file, or 0; of the content once it has been made seekable */

	struct timespec written; /* 0 unless it is a file */
	struct out spool;
};

/* The struct must not move. These return 0, or -1 after a message. */
int profile_file_open(struct profile_file *file, const char *path);
/* For formats that keep something at their end. Call it before taking any input. */
int profile_file_make_seekable(struct profile_file *file);
/* Appends `len` bytes from `offset`, which the caller has checked against the size. */
int profile_file_read_at(const struct profile_file *file, uint64_t offset, size_t len,
			 struct buf *to);
/* Copies all of the content. */
int profile_file_copy(struct profile_file *file, struct out *to);
/* True if the file at `path` was written after the profile, and so may not be what ran. */
bool profile_file_predates(const struct profile_file *file, const char *path);
void profile_file_close(struct profile_file *file);

/* Converts each file, or standard input if there are none, to standard output. */
int profile_files_convert(struct strings paths,
			  int (*convert)(struct profile_file *file, struct out *out));
