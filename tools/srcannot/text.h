/* A source file's lines, and where its functions end. */
#pragma once

#include "common/base/buf.h"
#include "common/stream/rows.h"

/* Zeroed, it is empty. */
struct text {
	struct buf bytes;
	VEC(uint32_t) starts; /* of each line, and then the end */
	bool quotes_strings;  /* 'this' is a string, as in JavaScript */
};

/* Call it once `bytes` is filled. */
void text_index(struct text *text, const char *file_name);
void text_release(struct text *text);

static inline uint64_t text_line_count(const struct text *text)
{
	return text->starts.len ? text->starts.len - 1 : 0;
}

/* Line `number`, from 1, without its line ending; empty past the end. */
struct str text_line(const struct text *text, uint64_t number);

/* No symbolizer tells these, so they are estimated from the text (extent.c). */
uint64_t text_function_start(const struct text *text, const char *function, uint64_t inside);
uint64_t text_function_end(const struct text *text, const char *function, uint64_t first);
