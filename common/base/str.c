#include "common/base/str.h"

bool str_take_hex(struct str *s, uint64_t *value)
{
	struct str rest = *s;
	uint64_t sum = 0;
	size_t i = 0;

	str_skip(&rest, "0x");
	for (int digit; i < rest.len && (digit = hex_digit(rest.at[i])) >= 0; i++) {
		if (sum >> 60)
			return false;
		sum = sum << 4 | (uint64_t)digit;
	}
	if (!i)
		return false;
	*value = sum;
	*s = str_from(rest, i);
	return true;
}

bool str_take_billionths(struct str *s, uint64_t *billionths)
{
	struct str rest = *s;
	uint64_t sum, unit = 1000000000;

	if (!str_take_dec(&rest, &sum) || sum >= UINT64_MAX / unit)
		return false;
	sum *= unit;
	if (str_skip(&rest, ".")) {
		for (; rest.len && is_digit(rest.at[0]); rest = str_from(rest, 1)) {
			unit /= 10;
			sum += unit * (uint64_t)(rest.at[0] - '0');
		}
	}
	*billionths = sum;
	*s = rest;
	return true;
}

struct str str_trim_start(struct str s)
{
	while (s.len && is_blank(s.at[0]))
		s = (struct str){ s.at + 1, s.len - 1 };
	return s;
}

struct str str_trim_end(struct str s)
{
	while (s.len && is_blank(s.at[s.len - 1]))
		s.len--;
	return s;
}

struct str str_trim(struct str s)
{
	return str_trim_end(str_trim_start(s));
}

size_t str_find(struct str s, const char *needle)
{
	const char *found = s.len ? memmem(s.at, s.len, needle, strlen(needle)) : NULL;

	return found ? (size_t)(found - s.at) : NOT_FOUND;
}

size_t str_find_last(struct str s, const char *needle)
{
	const char *found;

	for (size_t end = s.len; end && (found = memrchr(s.at, needle[0], end));) {
		end = (size_t)(found - s.at);
		if (str_starts(str_from(s, end), needle))
			return end;
	}
	return NOT_FOUND;
}

size_t utf8_length(struct str s)
{
	const unsigned char *byte = (const unsigned char *)s.at;
	size_t len = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;

	if (byte[0] < 0x80)
		return 1;
	if (byte[0] < 0xc2 || byte[0] > 0xf4 || len > s.len)
		return 0;
	for (size_t i = 1; i < len; i++)
		if ((byte[i] & 0xc0) != 0x80)
			return 0;
	/* Overlong forms, surrogates, and code points past U+10FFFF. */
	if ((byte[0] == 0xe0 && byte[1] < 0xa0) || (byte[0] == 0xed && byte[1] > 0x9f) ||
	    (byte[0] == 0xf0 && byte[1] < 0x90) || (byte[0] == 0xf4 && byte[1] > 0x8f))
		return 0;
	return len;
}

/* True if none of eight bytes is below a space, 0x7f or above, a backslash, or a or b. */
static inline bool are_plain(const char *bytes, char a, char b)
{
	const uint64_t ones = UINT64_MAX / 255;
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return !(((word - ones * ' ') | (word + ones) | word | ((word ^ ones * '\\') - ones) |
		  ((word ^ ones * (uint64_t)a) - ones) | ((word ^ ones * (uint64_t)b) - ones)) &
		 ones * 0x80);
}

size_t str_plain_prefix(struct str value, char a, char b)
{
	size_t i = 0;

	while (value.len - i >= 8 && are_plain(value.at + i, a, b))
		i += 8;
	if (value.len >= 8 && value.len - i < 8 && are_plain(value.at + value.len - 8, a, b))
		return value.len;
	while (i < value.len) {
		char c = value.at[i];
		size_t len = (unsigned char)c >= 0x80
				     ? utf8_length(str_from(value, i))
				     : c >= 0x20 && c != '\\' && c != 0x7f && c != a && c != b;

		if (!len)
			break;
		i += len;
	}
	return i;
}

size_t str_copy_printable(char *to, struct str text)
{
	static const char digits[] = "0123456789abcdef";
	char *next = to;

	while (text.len) {
		unsigned char first = (unsigned char)text.at[0];
		size_t len = utf8_length(text);
		bool c1_control = len == 2 && first == 0xc2 && (unsigned char)text.at[1] < 0xa0;

		if (!len || first < 0x20 || first == 0x7f || c1_control) {
			const char escape[] = { '\\', 'x', digits[first >> 4], digits[first & 15] };

			next = mempcpy(next, escape, sizeof(escape));
			len = 1;
		} else {
			next = mempcpy(next, text.at, len);
		}
		text = str_from(text, len);
	}
	return (size_t)(next - to);
}
