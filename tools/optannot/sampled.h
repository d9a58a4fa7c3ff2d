/* The sampled source files, with their functions and their text. */
#pragma once

#include "common/cost/profile.h"

/* The own line at which a library's code is inlined. Zeroed, there is none. */
struct own_line {
	const char *file;
	uint64_t line;
};

/* The lines of one function, as compiled on its own or into `host`. */
struct scope {
	uint64_t first, last;
	const struct func *func; /* NULL for a line that is known only from an instruction */
	const struct func *host;
	struct own_line own;
};

struct source {
	const char *path;
	const struct file *file; /* what srcannot found, or NULL */
	VEC(struct scope) scopes;
	struct numbering sampled_lines, text_lines;
	struct strings texts; /* indexed as text_lines is */
};

/* Zeroed, it is empty. */
struct sampled {
	GROUPS(struct source) sources; /* by path */
	struct table function_names;
};

void sampled_index(struct sampled *sampled, const struct profile *profile);
/* True if srcannot found the file, and takes it for the one that was compiled. */
bool source_is_trusted(const struct source *source);
/* A line of a trusted file, or NULL. */
const char *source_text(const struct source *source, uint64_t line);
