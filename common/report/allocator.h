/* How much of a CPU profile is the memory allocator's. */
#pragma once

#include "common/cost/profile.h"

/* In percent of the event, with what the allocator calls. 0 where heapsample would be no help. */
double allocator_share(const struct profile *profile, const struct total *total);
