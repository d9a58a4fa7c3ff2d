/* A profile on its way in: a file or a pipe, gzipped or not, told by its content. */
#pragma once

#include "input.h"
#include "out.h"

enum intake_format {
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
};

struct intake {
	struct input input; /* the content, with any gzip removed */
	enum intake_format format;
	uint64_t size; /* of the file, or 0; of the content once it has been made seekable */

	struct timespec written; /* 0 unless it is a file */
	struct input packed;
	struct z_stream_s *inflater;
	bool member_ended;
	struct out spool;
};

/* The intake must not move. These return 0, or -1 after a message. */
int intake_open(struct intake *intake, const char *path);
/* For formats that keep something at their end. Call it before taking any input. */
int intake_make_seekable(struct intake *intake);
/* Appends `len` bytes from `offset`, which the caller has checked against the size. */
int intake_read_at(const struct intake *intake, uint64_t offset, size_t len, struct buf *to);
/* Copies all of the content. */
int intake_copy(struct intake *intake, struct out *to);
/* True if the file at `path` was written after the profile, and so may not be what ran. */
bool intake_predates(const struct intake *intake, const char *path);
void intake_close(struct intake *intake);
