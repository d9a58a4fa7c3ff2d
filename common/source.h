/* A profile on its way in: a file or a pipe, gzipped or not, told by its content. */
#pragma once

#include "input.h"
#include "out.h"

enum source_format {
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

struct source {
	struct input input; /* the content, with any gzip removed */
	enum source_format format;
	uint64_t size; /* once source_make_seekable has succeeded */

	struct input packed;
	struct z_stream_s *inflater;
	bool member_ended;
	struct out spool;
};

/* The source must not move. These return 0, or -1 after a message. */
int source_open(struct source *source, const char *path);
/* For formats that keep something at their end. Call it before taking any input. */
int source_make_seekable(struct source *source);
/* Appends `len` bytes from `offset`, which the caller has checked against the size. */
int source_read_at(const struct source *source, uint64_t offset, size_t len, struct buf *to);
/* Copies all of the content. */
int source_copy(struct source *source, struct out *to);
void source_close(struct source *source);
