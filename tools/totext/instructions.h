/* The instructions of the hot functions. */
#pragma once

#include "common/text/body.h"

/* With `of_loops`, only of the functions that hold the hottest loops. */
void write_instructions(struct screen *screen, const struct listing *listing, bool of_loops,
			bool interleave);
