/* Tells the user's own code from that of the system and its libraries, by where it lives. */
#pragma once

#include "common/stream/rows.h"

bool dso_is_system(const struct dso *dso);
bool file_is_system(const char *file);
/* False for the kernel, the vdso and shared libraries. */
bool dso_is_executable(const struct dso *dso);
