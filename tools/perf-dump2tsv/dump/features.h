/* The features at the end of a dump, which are needed before its samples. */
#pragma once

#include "state.h"

/* Returns 0, or -1 after a message. */
int dump_read_features(struct dump *dump, struct profile_file *file);
