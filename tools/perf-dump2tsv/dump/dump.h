/* The reader of `hiperf dump` text. */
#pragma once

#include "tools/perf-dump2tsv/recording.h"

/* Returns 0, or -1 after a message. */
int dump_read(struct recording *recording, struct profile_file *file);
