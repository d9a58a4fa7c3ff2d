/* A borrowed string of bytes, and the scanning that every text parser here needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct str {
	const char *at;
	size_t len;
};

/* For "%.*s" in messages: at most 200 bytes of the text. */
#define STR_SHOWN(s) (int)((s).len < 200 ? (s).len : 200), (s).at
#define NOT_FOUND SIZE_MAX
/* The number that is not known, written "-". */
#define NONE UINT64_MAX

static inline struct str str_of(const char *text)
{
	return (struct str){ text, strlen(text) };
}

static inline struct str str_first(struct str s, size_t len)
{
	return (struct str){ s.at, len < s.len ? len : s.len };
}

static inline struct str str_from(struct str s, size_t start)
{
	start = start < s.len ? start : s.len;
	return (struct str){ s.at + start, s.len - start };
}

static inline bool str_equal(struct str a, struct str b)
{
	return a.len == b.len && (!a.len || memcmp(a.at, b.at, a.len) == 0);
}

static inline bool str_is(struct str s, const char *text)
{
	return str_equal(s, str_of(text));
}

static inline bool str_starts(struct str s, const char *prefix)
{
	return s.len >= strlen(prefix) && memcmp(s.at, prefix, strlen(prefix)) == 0;
}

static inline bool str_ends(struct str s, const char *suffix)
{
	return s.len >= strlen(suffix) && str_is(str_from(s, s.len - strlen(suffix)), suffix);
}

static inline bool str_ends_in_any(struct str s, const char *characters)
{
	return s.len && strchr(characters, s.at[s.len - 1]);
}

/* Removes the prefix if it is there. */
static inline bool str_skip(struct str *s, const char *prefix)
{
	if (!str_starts(*s, prefix))
		return false;
	*s = str_from(*s, strlen(prefix));
	return true;
}

/* Removes the suffix if it is there. */
static inline bool str_chop(struct str *s, const char *suffix)
{
	if (!str_ends(*s, suffix))
		return false;
	s->len -= strlen(suffix);
	return true;
}

/* Returns what precedes the first separator, or everything, and leaves what follows it. */
static inline struct str str_cut(struct str *s, char separator)
{
	const char *found = s->len ? memchr(s->at, separator, s->len) : NULL;
	struct str head = { s->at, found ? (size_t)(found - s->at) : s->len };

	if (s->len)
		*s = str_from(*s, head.len + 1);
	return head;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

/* A byte that may be part of an identifier. */
static inline bool is_word(char c)
{
	return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
	       (c & 0x80);
}

/* 0 to 15, or -1. */
static inline int hex_digit(char c)
{
	if (is_digit(c))
		return c - '0';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Takes a decimal number off the front. Fails, taking nothing, without a digit or past 64 bits. */
static inline bool str_take_dec(struct str *s, uint64_t *value)
{
	uint64_t sum = 0;
	size_t i = 0;

	for (; i < s->len && i < 19 && is_digit(s->at[i]); i++)
		sum = sum * 10 + (uint64_t)(s->at[i] - '0');
	for (; i < s->len && is_digit(s->at[i]); i++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, s->at[i] - '0', &sum))
			return false;
	if (!i)
		return false;
	*value = sum;
	*s = (struct str){ s->at + i, s->len - i };
	return true;
}

/* The same in hex, with or without 0x. */
bool str_take_hex(struct str *s, uint64_t *value);
/* Takes "WHOLE.FRACTION" or "WHOLE" off the front, in billionths: seconds become nanoseconds. */
bool str_take_billionths(struct str *s, uint64_t *billionths);

/* These succeed only when the whole text is the number. */
static inline bool str_to_dec(struct str s, uint64_t *value)
{
	return str_take_dec(&s, value) && !s.len;
}

static inline bool str_to_hex(struct str s, uint64_t *value)
{
	return str_take_hex(&s, value) && !s.len;
}

struct str str_trim_start(struct str s);
struct str str_trim_end(struct str s);
struct str str_trim(struct str s);
/* The offset of the first or last match, or NOT_FOUND. */
size_t str_find(struct str s, const char *needle);
size_t str_find_last(struct str s, const char *needle);

static inline bool str_has(struct str s, const char *needle)
{
	return str_find(s, needle) != NOT_FOUND;
}

/* It ends in NULL. NULL itself is an empty list. */
typedef const char *const *text_list;
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* str_any(str_starts, name, LIST("add", "sub")) */
static inline bool str_any(bool (*test)(struct str, const char *), struct str s, text_list list)
{
	for (; list && *list; list++)
		if (test(s, *list))
			return true;
	return false;
}

static inline void str_skip_bom(struct str *s)
{
	str_skip(s, "\xef\xbb\xbf");
}

static inline bool str_is_gzip(struct str s)
{
	return str_starts(s, "\x1f\x8b");
}

#define UTF16_FAULT "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"

static inline bool str_is_utf16(struct str s)
{
	return str_starts(s, "\xff\xfe") || str_starts(s, "\xfe\xff");
}

/* The length of the well-formed UTF-8 character that starts s, or 0. */
size_t utf8_length(struct str s);
/* The length of the start that needs no escape: UTF-8 with no control byte, backslash, a or b. */
size_t str_plain_prefix(struct str value, char a, char b);

enum { PRINTABLE_GROWTH = 4 };

/*
 * Copies text for a terminal: control characters and bytes that are not UTF-8 become \xHH.
 * `to` has room for PRINTABLE_GROWTH bytes for each one of the text. Returns how many it wrote.
 */
size_t str_copy_printable(char *to, struct str text);
