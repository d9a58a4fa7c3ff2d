/* The stream for a tree. A frame's address is the key of its sym row. */
#pragma once

#include "tree.h"

void tree_write(const struct tree *tree, const struct profile_file *file, struct out *out);
