/* Floating-point sums that a loop carries from one iteration to the next, one value at a time. */
#pragma once

#include "flow.h"

/* How many registers hold such a sum. The machine must be x86 or arm64. */
uint64_t sums_carried(const struct flow *flow, const struct natural_loop *loop);
