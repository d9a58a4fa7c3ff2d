/* Joins each remark to the sampled code as it is read, so that the others take no memory. */
#pragma once

#include <time.h>

#include "calls.h"
#include "kept.h"
#include "paths.h"

struct misfit {
	const struct source *source;
	const char *sign; /* that the remarks on it are of another version; or NULL */
};

/* Zeroed, it is empty. */
struct join {
	struct listener listener;
	struct sampled sampled;
	struct calls calls;
	struct candidates candidates;
	struct kept_list kept;
	struct table kept_keys;
	struct table linked; /* the functions that link-time records name */
	size_t kept_bytes;
	bool warned_full, warned_ambiguous;
	struct buf symbol, function; /* the last function that was named, and its demangled name */
	/* Of the file being read. */
	const char *name;
	bool is_from_link;
	size_t first_kept;
	struct table seen;
	GROUPS(struct misfit) misfits;
};

void join_prepare(struct join *join, const struct profile *profile);
/* These go around the reading of each file into `listener`. `written` is 0 if not known. */
void join_begin_file(struct join *join, const char *name);
void join_end_file(struct join *join, struct timespec written);
