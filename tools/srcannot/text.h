/* A source file's lines. */
#pragma once

#include "common/base/buf.h"
#include "common/stream/rows.h"

/* Zeroed, it is empty. */
struct text {
	struct buf bytes;
	VEC(uint32_t) starts; /* of each line, and then the end */
	bool is_script;       /* JavaScript or TypeScript */
};

/* Turns UTF-16 or UTF-32 `bytes` into UTF-8. Returns NULL, or advice if it cannot. */
const char *text_decode(struct text *text);
/* Call it once `bytes` is filled. */
void text_index(struct text *text, const char *file_name);
void text_release(struct text *text);

static inline uint64_t text_line_count(const struct text *text)
{
	return text->starts.len ? text->starts.len - 1 : 0;
}

/* Line `number`, from 1, without its line ending; empty past the end. */
struct str text_line(const struct text *text, uint64_t number);
