/* How often each loop turns for each time that it is entered, from the branch rows. */
#pragma once

#include "common/cost/profile.h"
#include "flow.h"

/* Fills in `entries` and `iterations` of every loop. `flows` is by function index. */
void iterations_count(const struct profile *profile, struct flow *flows);
