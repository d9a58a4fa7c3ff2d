/* An index of the files below some folders, built only as far as the questions require. */
#pragma once

#include "common/base/intern.h"

struct filetree_file {
	const char *path;
	uint32_t next_namesake, next_same_build; /* index + 1, or 0 */
};

struct filetree_index {
	struct table keys;
	VEC(uint32_t) first; /* by key: index + 1 of its first file */
};

/* Zeroed, it is empty. Every call must be given the same roots. */
struct filetree {
	bool walked, opened;
	VEC(struct filetree_file) files; /* root by root, each in order of name */
	struct filetree_index by_name, by_build_id;
	struct arena paths;
};

void filetree_walk(struct filetree *tree, const struct strings *roots);
/* The caller releases the lists; the paths in them are the tree's. */
struct strings filetree_named(struct filetree *tree, const struct strings *roots,
			      const char *base_name);
/* The first call opens every file. */
struct strings filetree_with_build_id(struct filetree *tree, const struct strings *roots,
				      const char *build_id);
void filetree_release(struct filetree *tree);
