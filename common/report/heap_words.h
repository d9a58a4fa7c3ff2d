/* What reports say of a profile of the heap. */
#pragma once

#include "common/cost/memory.h"

/* What follows an amount of the event: "at the peak". NULL if it is no part of a heap. */
const char *heap_noun(const struct profile *profile, const struct event *event);
/* The title of its table, or NULL likewise. */
const char *heap_title(const struct profile *profile, const struct event *event);
/* When the blocks that were not freed were counted: "live at exit". */
const char *heap_ending(const struct profile *profile);
/* "300 MB in 1,000 allocations", a run, from sums over the runs. */
const char *heap_traffic(const struct profile *profile, uint64_t bytes, uint64_t allocations);
/* "peak 200 MB; 530 MB in 3,100,000 allocations; 30.0 MB not freed; counted exactly" */
const char *heap_headline(const struct profile *profile);
/* What the curve shows, to stand beside its title. */
const char *heap_curve_remark(const struct profile *profile, const struct heap_curve *curve);
