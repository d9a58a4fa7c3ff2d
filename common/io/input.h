/* Buffered input, as bytes or as lines, from a file or a pipe. */
#pragma once

#include "common/base/buf.h"

#define LINE_TOO_LONG "the line passes the limit of 64 MiB; is this the right file?"
enum { LINE_MAX_BYTES = 64 << 20 };

struct input {
	int fd;
	const char *name; /* for messages */
	struct buf buf;
	size_t next;     /* the first byte of buf not yet taken */
	uint64_t offset; /* of buf's first byte in the whole input */
	uint64_t line;   /* the number of the last line taken */
	bool at_end, borrowed;
	/* If set, it is called before each read, which may block. */
	void (*before_read)(void *context, int fd);
	/* If set, it stands in for read(2). It reports its own errors. */
	long (*read)(void *context, char *to, size_t room);
	void (*close)(void *context); /* if set, it releases what `read` uses */
	void *context;
};

/* Opens a path; "-" is standard input. Returns 0, or -1 after a message. */
int input_open(struct input *in, const char *path);
/* Reads from a descriptor that stays the caller's. */
struct input input_borrow(int fd, const char *name);
void input_close(struct input *in);

/* Reads until `count` bytes are waiting or the input ends. Returns 0, or -1 after a message. */
int input_want(struct input *in, size_t count);

/* The bytes read but not yet taken. Any later read moves them. */
static inline struct str input_waiting(const struct input *in)
{
	return str_from(buf_view(&in->buf), in->next);
}

static inline uint64_t input_offset(const struct input *in)
{
	return in->offset + in->next;
}

/* Takes and discards bytes; fewer at the end of input. Returns 0, or -1 after a message. */
int input_skip(struct input *in, uint64_t count);
/* Moves to an offset of a regular file. */
void input_seek(struct input *in, uint64_t offset);

int input_read_line(struct input *in, struct str *line);

/*
 * Takes the next line, without its LF or CRLF or a byte order mark. It is valid until the next
 * call. Returns 1, or 0 at the end, or -1 after a message.
 */
static inline int input_line(struct input *in, struct str *line)
{
	size_t left = in->buf.len - in->next;
	const char *start = left ? in->buf.at + in->next : NULL;
	const char *end = left && *start != '\xef' ? memchr(start, '\n', left) : NULL;

	if (!end)
		return input_read_line(in, line);
	in->next += (size_t)(end - start) + 1;
	in->line++;
	*line = (struct str){ start, (size_t)(end - start) - (end > start && end[-1] == '\r') };
	return 1;
}
