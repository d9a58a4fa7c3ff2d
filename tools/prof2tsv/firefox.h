/* The Firefox Profiler's processed format, as samply writes it. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message. */
int firefox_convert(struct profile_file *file, struct out *out);
