/* What a recorded command took, in the same words for every writer. */
#pragma once

#include "common/cost/profile.h"

/*
 * "1.20 s elapsed, 800 ms user, 300 ms system, 12.3 MB peak resident": one line for a command, and
 * in a diff one for each side that is a command. The caller releases the list.
 */
struct strings usage_lines(const struct profile *profile);
