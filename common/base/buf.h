/* A growable string of bytes. Zeroed, it is empty. */
#pragma once

#include <stdarg.h>

#include "common/base/alloc.h"
#include "common/base/str.h"

struct buf {
	char *at;
	size_t len, cap;
};

/* Makes room for `more` bytes and a NUL, and returns where they go. The length is unchanged. */
static inline char *buf_room(struct buf *buf, size_t more)
{
	if (buf->cap - buf->len <= more)
		buf->at = vec_grow(buf->at, &buf->cap, buf->len + more + 1, 1);
	return buf->at + buf->len;
}

static inline void buf_add(struct buf *buf, const void *bytes, size_t len)
{
	if (len)
		memcpy(buf_room(buf, len), bytes, len);
	buf->len += len;
}

static inline void buf_str(struct buf *buf, struct str s)
{
	buf_add(buf, s.at, s.len);
}

static inline void buf_text(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

static inline void buf_char(struct buf *buf, char c)
{
	*buf_room(buf, 1) = c;
	buf->len++;
}

static inline struct str buf_view(const struct buf *buf)
{
	return (struct str){ buf->at ? buf->at : "", buf->len };
}

/* The contents as a C string, valid until the buffer changes. */
static inline const char *buf_cstr(struct buf *buf)
{
	*buf_room(buf, 0) = '\0';
	return buf->at;
}

void buf_long_dec(struct buf *buf, uint64_t value);

/* Most numbers in a stream are zeros. */
static inline void buf_dec(struct buf *buf, uint64_t value)
{
	if (value < 10)
		buf_char(buf, (char)('0' + value));
	else
		buf_long_dec(buf, value);
}

/* Lower case, no 0x. */
void buf_hex(struct buf *buf, uint64_t value);
void buf_repeat(struct buf *buf, char c, size_t count);
void buf_printf(struct buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(struct buf *buf, const char *format, va_list args)
	__attribute__((format(printf, 2, 0)));
/* Appends text for a terminal, as str_copy_printable spells it. */
void buf_printable(struct buf *buf, struct str text);
/* Removes the first `count` bytes. */
void buf_drop(struct buf *buf, size_t count);
void buf_release(struct buf *buf);
