/* The built rows: how the code that runs in the user's own binaries was compiled. */
#pragma once

#include "common/cost/profile.h"

void builds_write(const struct profile *profile, bool no_cache, struct out *out);
