/*
 * What a listing shows at the end of a zoom's path: the focus rows, the inside rows and the edge
 * rows. They go by definition, so that the instantiations of a template are one function.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/zoom.h"

/* Gives nothing if the zoom has no path. */
void zoom_rows_put(struct zoom *zoom, const struct event *event, struct row_sink sink);
