/* Source lines, counted as the compiler counted them. */
#pragma once

#include "buf.h"

/* Turns each carriage return that ends a line by itself into a newline. rustc knows no such end. */
static inline void unify_line_ends(struct buf *text, const char *file_name)
{
	if (!text->len || str_ends(str_of(file_name), ".rs"))
		return;
	for (char *at = text->at, *end = at + text->len;
	     (at = memchr(at, '\r', (size_t)(end - at))); at++)
		if (at + 1 == end || at[1] != '\n')
			*at = '\n';
}
