/* The source that has the kernel take samples, which does not disturb the program. */
#pragma once

#include "tools/stacksample/session.h"

extern const struct source events_source;
