/* The words of a line of perf script. It pads some fields, so a word's width tells what it is. */
#pragma once

#include "common/base/str.h"

enum { PERIOD_WIDTH = 11, ADDRESS_WIDTH = 16 };

struct word {
	struct str text; /* empty at the end of the line */
	size_t width;    /* with the blanks before it */
};

static inline struct word take_word(struct str *rest)
{
	struct str start = str_trim_start(*rest);
	size_t len = 0, blanks = rest->len - start.len;

	while (len < start.len && !is_blank(start.at[len]))
		len++;
	*rest = str_from(start, len);
	return (struct word){ str_first(start, len), blanks + len };
}

static inline struct word peek_word(struct str rest)
{
	return take_word(&rest);
}
