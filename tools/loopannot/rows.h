/* Describes one function's loops, as rows. */
#pragma once

#include "common/io/out.h"
#include "place.h"

/* The loops must have their sums. */
void loops_write(const struct placer *placer, struct flow *flow, struct out *out);
