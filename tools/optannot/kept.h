/* The remarks that were joined to sampled code, and the rows that they become. */
#pragma once

#include "common/io/out.h"
#include "sampled.h"

struct kept {
	struct remark row; /* its function is NULL unless the compiler named one */
	const struct source *source;
	bool is_declined;  /* as in the message */
	bool is_from_link; /* of link-time optimization */
	bool is_inlined;   /* its function has that line only where it was inlined into another */
};

NAMED_VEC(kept_list, struct kept);

static inline bool same_place(const struct remark *a, const struct remark *b)
{
	return a->file == b->file && a->line == b->line && a->column == b->column;
}

/* Writes the remarks in order, each once. It reorders the list. */
void kept_write(struct kept_list *list, const struct profile *profile, struct out *out);
