/* The stream's framing: its header and end, its lines, and the spelling of values. */
#pragma once

#include "common/base/msg.h"
#include "common/io/input.h"
#include "common/io/out.h"
#include "common/stream/schema.h"

struct stream {
	struct input input;
	struct strings paths; /* read one after the other */
	size_t next_path;
	enum { STREAM_BEFORE, STREAM_INSIDE, STREAM_AFTER } state;
	bool merging; /* accept several streams, and hand out their header and end rows */
	bool any_header;
	/* As in struct input. */
	void (*before_read)(void *context, int fd);
	void *context;
};

struct row {
	enum row_kind kind;
	struct str line;    /* valid until the next row is read */
	struct str columns; /* what follows the kind */
	const struct input *from;
};

#define row_error(row, ...) msg_error_at((row)->from->name, (row)->from->line, __VA_ARGS__)

/* The files named, or standard input if there are none. Nothing is opened yet. */
struct stream stream_over(struct strings paths);
/* Returns 1 with a row, 0 after the whole stream, or -1 once a fault has been reported. */
int stream_next(struct stream *stream, struct row *row);
/* Writes out what waits before each read, so that the next stage works while this one waits. */
void stream_flush_before_reading(struct stream *stream, struct out *out);
void stream_close(struct stream *stream);
/* Reports it of the input with that name, if one is known. Returns -1. */
int stream_has_no_samples(const char *name);
/* Finds a line's kind and columns. The kind that the row had before is tried first. */
void row_classify(struct row *row);
/* The stage that made a row; STAGE_READER for the rows that every filter passes on. */
enum stage row_stage(const struct row *row);

void stream_begin(struct out *out);
void stream_end(struct out *out);
/* Writes the end row and closes the output. Returns 0, or -1 after a message. */
int stream_finish(struct out *out);

static inline void row_copy(struct out *out, const struct row *row)
{
	buf_str(&out->buf, row->line);
	buf_char(&out->buf, '\n');
	out_step(out);
}

/* Writes a row from its struct in rows.h. */
void row_write(struct out *out, enum row_kind kind, const void *record);
void meta_write(struct out *out, const char *key, const char *value);

void value_escape(struct buf *to, struct str value);
/* The string that a column spells, interned; NULL for "-". */
const char *value_unescape(struct str column);
/* Reports a column that should hold a number. Returns -1. */
int value_not_a_number(const struct row *row, const char *column_name, struct str column);
