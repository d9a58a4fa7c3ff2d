/* A profile's drop_frames and keep_frames: a function that is dropped takes its callees along. */
#pragma once

#include "pprof_parse.h"

/* Zeroed, it drops nothing. */
struct pruning {
	VEC(uint8_t) fates; /* by location */
};

/* Takes dropped inlined calls out of the locations. False if a pattern is beyond us. */
bool pprof_prune_locations(struct pruning *pruning, struct pprof *pprof);
/* The sample without its dropped frames. It borrows from the whole one. */
Pprof__Sample pprof_prune(const struct pruning *pruning, const struct pprof *pprof,
			  const Pprof__Sample *sample);
