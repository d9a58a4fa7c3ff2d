/* The compiler's remarks by line, and how to get them, in the same words for every writer. */
#pragma once

#include "common/cost/profile.h"

struct remark_list {
	const struct remark **at;
	size_t len, cap;
};

/* All remarks by file and line; those of one line keep the stream's order. */
struct remark_list remarks_index(const struct profile *profile);
/* The part of the index from line `first` to `last`. It borrows from the index. */
struct remark_list remarks_between(const struct remark_list *index, const char *file,
				   uint64_t first, uint64_t last);
/* Those of one line, each text once. */
struct remark_list remarks_on_line(const struct remark_list *index, const char *file,
				   uint64_t line);
/* The compiler's words, marked if they do not fit the recorded build. */
const char *remark_words(const struct remark *remark);
/* The same beside a line. Without instructions to check it by, "vectorized" is only a claim. */
const char *remark_at_line(const struct profile *profile, const struct remark *remark);
/* A sentence with the flag that makes the compiler of `func` write remarks; NULL if it has none. */
const char *remarks_advice(const struct profile *profile, const struct func *func);
