/* Which sampled files a compiler may mean by a path. */
#pragma once

#include "sampled.h"

NAMED_GROUPS(path_index, struct sources);

/* Zeroed, it is empty. It holds the last answer, since remarks come file by file. */
struct candidates {
	const struct source **at;
	size_t len, cap;
	struct buf question, last_question;
	/* By the whole path; by its place on disk; by each end that follows a slash, and the whole.
	 */
	struct path_index whole, real, ends;
	struct path_index ends_not_on_disk;
};

void candidates_index(struct candidates *found, const struct sampled *sampled);
/* `folders` are those in which the compiler may have run, if any are known. */
void candidates_find(struct candidates *found, struct str path, const struct strings *folders);
