/* pprof's profile.proto, as Go, gperftools and many continuous profilers write it. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message. */
int pprof_convert(struct profile_file *file, struct out *out);
