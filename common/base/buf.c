#include "common/base/buf.h"

#include <stdio.h>

static size_t decimal_width(uint64_t value)
{
	size_t width = 1;

	for (; value >= 10000; value /= 10000)
		width += 4;
	return width + (value >= 10) + (value >= 100) + (value >= 1000);
}

void buf_long_dec(struct buf *buf, uint64_t value)
{
	size_t width = decimal_width(value);
	char *digit = buf_room(buf, width) + width;

	/* Two digits a step halves the chain of dependent divisions. */
	for (; value >= 100; value /= 100) {
		unsigned pair = (unsigned)(value % 100);

		*--digit = (char)('0' + pair % 10);
		*--digit = (char)('0' + pair / 10);
	}
	*--digit = (char)('0' + value % 10);
	if (value >= 10)
		*--digit = (char)('0' + value / 10);
	buf->len += width;
}

void buf_hex(struct buf *buf, uint64_t value)
{
	size_t width = (size_t)(67 - __builtin_clzll(value | 1)) / 4;
	char *digits = buf_room(buf, width);

	for (size_t i = width; i--; value >>= 4)
		digits[i] = "0123456789abcdef"[value & 15];
	buf->len += width;
}

void buf_repeat(struct buf *buf, char c, size_t count)
{
	memset(buf_room(buf, count), c, count);
	buf->len += count;
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	char *room = buf_room(buf, 64);
	va_list again;
	int len;

	va_copy(again, args);
	len = vsnprintf(room, buf->cap - buf->len, format, args);
	if (len > 0 && (size_t)len >= buf->cap - buf->len)
		len = vsnprintf(buf_room(buf, (size_t)len), (size_t)len + 1, format, again);
	va_end(again);
	buf->len += (size_t)MAX(len, 0);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

void buf_printable(struct buf *buf, struct str text)
{
	char *room = buf_room(buf, text.len * PRINTABLE_GROWTH);

	buf->len += str_copy_printable(room, text);
}

void buf_drop(struct buf *buf, size_t count)
{
	if (count)
		memmove(buf->at, buf->at + count, buf->len - count);
	buf->len -= count;
}

void buf_release(struct buf *buf)
{
	vec_release(buf);
}
