/* The remarks that were joined to sampled code, and the rows that they become. */
#pragma once

#include "common/io/out.h"
#include "sampled.h"

struct kept {
	struct remark row; /* its function is NULL unless the compiler named one */
	const struct source *source;
};

struct kept_list {
	struct kept *at;
	size_t len, cap;
};

/* Writes the remarks in order, each once. It reorders the list. */
void kept_write(struct kept_list *list, const struct profile *profile, struct out *out);
