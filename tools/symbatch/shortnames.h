/*
 * With line tables only, an inlined function has a short name and no first line, so two of a file
 * with one name would be one function. Their entries in the debug information still differ.
 */
#pragma once

#include "job.h"

/* Once the helper has finished: notes the entry of each such function in its places. */
void shortnames_find(struct symbolizer *symbolizer, const struct binary *debug);
/* Once the job has its answers: gives each its lowest known line as its first. */
void shortnames_part(struct job *job);
