/* Folded stacks, as py-spy, rbspy, async-profiler and the stackcollapse scripts write them. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message and with nothing written. */
int folded_convert(struct profile_file *file, struct out *out);
