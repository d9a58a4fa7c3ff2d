/* The source of a focused function as a diff, with the old and new cost of each line. */
#pragma once

#include "common/report/changes.h"

/* An edited line is two rows: the old text with the old cost, then the new with the change. */
struct source_row {
	struct change_words change;  /* of the line with its calls; blank where there is no cost */
	const char *mark;            /* " ", "-" or "+" */
	uint64_t old_line, new_line; /* or NONE */
	const char *text;            /* interned, or NULL */
	const char *label;           /* if set, it stands for lines that are left out */
};

struct changed_source {
	const char *function, *file;
	VEC(struct source_row) rows;
};

struct changed_sources {
	struct changed_source *at;
	size_t len, cap;
};

/* One for each function that the focus names; none without a focus. Unless `whole`, a long one
 * keeps only the lines near a cost or an edit. */
struct changed_sources changed_sources_gather(const struct profile *profile,
					      const struct diffall *all, bool whole);
void changed_sources_release(struct changed_sources *sources);
