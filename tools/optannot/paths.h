/* Which sampled files a compiler may mean by a path. */
#pragma once

#include "sampled.h"

/* Zeroed, it is empty. It holds the last answer, since remarks come file by file. */
struct candidates {
	const struct source **at;
	size_t len, cap;
	struct buf question, last_question;
};

/* `folders` are those in which the compiler may have run, if any are known. */
void candidates_find(struct candidates *found, const struct sampled *sampled, struct str path,
		     const struct strings *folders);
