/* Parses JSON, and hands it to the reader for its layout. */
#pragma once

#include "tree.h"

/* Returns 0, or -1 after a message. */
int trees_parse(struct trees *trees, struct profile_file *file);
