/* What the frames that are no code (recorded.h) mean once they are in a stream. */
#pragma once

#include "common/stream/rows.h"

/* The gap that a function of a DSO that names time stands for, or REASON_NONE. */
enum reason mark_reason(const char *function);
/* The leaf of a sample that was taken in a system call, from outside the kernel. */
bool mark_is_system_call(const struct dso *dso, const char *function);
