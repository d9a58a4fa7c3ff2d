/*
 * Tells the user's own code from that of the system and its libraries: by --own and --library
 * (prefixes.h), or else by where its source files (project.h) and binaries lie.
 */
#pragma once

#include "common/cost/origin.h"
#include "common/cost/profile.h"

/* Sets `own` in each dso and loc, and `owner` in each func: from the stream's rows, if it has them.
 */
void own_decide(struct profile *profile);
/* Like loc->own, but also true for a frame of the user's function that has no line. */
bool frame_is_own(const struct loc *frame);
/* What was decided for a file that the profile's code came from. */
bool file_is_own(const struct profile *profile, const char *file);
/* For a path that has no samples: by the options and the tables, without the project's folders. */
bool path_looks_own(const struct profile *profile, const char *path);

/* The executable on the most stacks, or NULL. */
const struct dso *main_executable(const struct profile *profile);
