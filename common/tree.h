/* An index of the files below some folders, built only as far as the questions require. */
#pragma once

#include "name.h"

struct tree_file {
	const char *path;
	uint32_t next_namesake, next_same_build; /* index + 1, or 0 */
};

struct tree_index {
	struct table keys;
	VEC(uint32_t) first; /* by key: index + 1 of its first file */
};

/* Zeroed, it is empty. Every call must be given the same roots. */
struct tree {
	bool walked, opened;
	VEC(struct tree_file) files; /* root by root, each in order of name */
	struct tree_index by_name, by_build_id;
	struct arena paths;
};

void tree_walk(struct tree *tree, const struct strings *roots);
/* The caller releases the lists; the paths in them are the tree's. */
struct strings tree_named(struct tree *tree, const struct strings *roots, const char *base_name);
/* The first call opens every file. */
struct strings tree_with_build_id(struct tree *tree, const struct strings *roots,
				  const char *build_id);
void tree_release(struct tree *tree);
