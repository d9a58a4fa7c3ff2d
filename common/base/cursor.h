/*
 * Bounded reading of foreign bytes. Reading past the end gives zeros and sets `overrun`, so a
 * parser checks once, after its last field.
 */
#pragma once

#include "common/base/intern.h"

struct cursor {
	struct str left;
	bool overrun;
};

static inline struct cursor cursor_over(struct str bytes)
{
	return (struct cursor){ bytes, false };
}

static inline struct str cursor_take(struct cursor *cursor, uint64_t len)
{
	struct str taken = { cursor->left.at, (size_t)len };

	if (len > cursor->left.len) {
		cursor->overrun = true;
		cursor->left.len = 0;
		return cursor->left;
	}
	cursor->left = (struct str){ taken.at + len, cursor->left.len - taken.len };
	return taken;
}

static inline struct str cursor_take_array(struct cursor *cursor, uint64_t count, size_t size)
{
	return cursor_take(cursor, count > cursor->left.len / size ? UINT64_MAX : count * size);
}

/* The little-endian number of `size` bytes at `at`, or 0 if that is out of bounds. */
static inline uint64_t number_at(struct str bytes, size_t at, size_t size)
{
	uint64_t number = 0;

	if (at <= bytes.len && size <= bytes.len - at)
		memcpy(&number, bytes.at + at, size);
	return number;
}

static inline uint64_t word_at(struct str words, size_t index)
{
	return number_at(words, index * 8, 8);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	return number_at(cursor_take(cursor, 8), 0, 8);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	return (uint32_t)number_at(cursor_take(cursor, 4), 0, 4);
}

/* LEB128, as in DWARF and protocol buffers. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned shift = 0; (byte & 0x80) && shift < 64; shift += 7) {
		byte = number_at(cursor_take(cursor, 1), 0, 1);
		value |= (byte & 0x7f) << shift;
	}
	return value;
}

/* The bytes up to a NUL, which is taken too. */
static inline struct str cursor_string(struct cursor *cursor)
{
	cursor->overrun |= !cursor->left.len || !memchr(cursor->left.at, '\0', cursor->left.len);
	return str_cut(&cursor->left, '\0');
}

/* The bytes up to any NUL, interned. */
static inline const char *intern_to_nul(struct str bytes)
{
	return intern(str_cut(&bytes, '\0'));
}

/* A 32-bit length and that many bytes, padding included. */
static inline const char *cursor_counted_name(struct cursor *cursor)
{
	return intern_to_nul(cursor_take(cursor, cursor_u32(cursor)));
}
