/* Hands the terminal to the user's editor. */
#pragma once

#include "common/cost/profile.h"

/* Returns NULL once the editor has ended, or what went wrong. The line may be NONE. */
const char *editor_run(const struct profile *profile, const char *file, uint64_t line);
/* The same for another browser, on a range of time of the stream that is open as `stream`. */
const char *editor_browse_range(const struct profile *profile, int stream, const char *range);
