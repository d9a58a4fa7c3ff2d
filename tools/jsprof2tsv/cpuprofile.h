/* V8's .cpuprofile: a flat list of nodes, or the legacy nested tree. */
#pragma once

#include "tree.h"

/* Returns 0, or -1 after a message. */
int cpuprofile_read(struct tree *tree, const json_t *root);
