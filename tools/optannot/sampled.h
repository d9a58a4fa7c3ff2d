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
	/* For source_scopes, whose index has each scope twice: under its host's name, and NULL. */
	const char *under;
	uint64_t reach; /* the last line of this scope or of any earlier one under that name */
};

NAMED_VEC(scopes, struct scope);

struct source {
	const char *path;
	const struct file *file; /* what srcannot found, or NULL */
	struct scopes scopes;
	struct funcs funcs; /* those that start in this file, in order of name */
	struct numbering sampled_lines, text_lines;
	struct strings texts; /* indexed as text_lines is */
};

NAMED_VEC(sources, const struct source *);

/* Zeroed, it is empty. */
struct sampled {
	GROUPS(struct source) sources; /* by path */
	struct table function_names;
	struct table inlinings; /* the name of each inlined function, with that of its host */
};

void sampled_index(struct sampled *sampled, const struct profile *profile);
/*
 * The scopes that are compiled into `function`, which is interned, or into any if that is NULL:
 * from the first that holds the line to the last that starts by then. Some of them may end before
 * it.
 */
struct scopes source_scopes(const struct source *source, uint64_t line, const char *function);
/* Both names are interned. */
bool sampled_is_inlined(const struct sampled *sampled, const char *function, const char *host);
/* True if srcannot found the file, and takes it for the one that was compiled. */
bool source_is_trusted(const struct source *source);
/* A line of a trusted file, or NULL. */
const char *source_text(const struct source *source, uint64_t line);
