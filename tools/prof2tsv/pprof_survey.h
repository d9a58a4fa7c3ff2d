/* What the producer of a pprof profile did, and the format cannot say. */
#pragma once

#include "depths.h"
#include "pprof_parse.h"

/* True if its lines are where functions start, and not those that ran. */
bool pprof_gives_first_lines(const struct pprof *pprof);
/* Adds the sample's stack, which stands for `count` samples. */
void pprof_measure_depth(struct depths *depths, const struct pprof *pprof,
			 const Pprof__Sample *sample, uint64_t count);
