/* Where a compiled file is for the reader: a path for an editor, or a link into a repository. */
#pragma once

#include "common/cost/profile.h"

/* The file that srcannot found, or else the one compiled; relative if below the current folder. */
const char *place_path(const struct profile *profile, const char *file);

struct links {
	const struct profile *profile;
	const char *prefix;     /* NULL if no links are wanted */
	const char *repository; /* the folder that the prefix stands for; NULL without one */
	bool has_warned;
	struct table changed_files; /* a diff has no own rows, but its diffown rows name the same
				       files */
};

struct links links_open(const struct profile *profile, const char *prefix);
/* NULL for a library's file, and, after one warning, for one that is not in the repository. */
const char *links_url(struct links *links, const char *file, uint64_t line);
