/* callgrind and cachegrind. They hold no stacks, so each own cost is a sample of one frame, and
 * calls are arcs. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes the whole stream. Returns 0, or -1 after a message, with nothing written. */
int callgrind_read(struct profile_file *file, struct out *out);
