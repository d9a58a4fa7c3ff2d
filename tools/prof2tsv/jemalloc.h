/* jemalloc's heap profiles, as MALLOC_CONF=prof:true has it dump them. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message and with nothing written. */
int jemalloc_convert(struct profile_file *file, struct out *out);
