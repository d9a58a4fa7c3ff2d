/* The reader of `perf script` text. */
#pragma once

#include "tools/perf-dump2tsv/recording.h"

/* Returns 0, or -1 after a message. */
int script_read(struct recording *recording, struct profile_file *file);
