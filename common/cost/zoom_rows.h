/*
 * The cost rows of a listing under --focus: the focused function or line (focus), the lines below
 * it (inside), and the calls into and out of it (edge). They go by definition, so that the
 * instantiations of a template are one function.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/zoom.h"

/*
 * Gives no rows if the zoom has no path. `is_wanted`, unless it is NULL, leaves of the lines below
 * the focus only those that have a wanted frame.
 */
void zoom_rows_put(struct zoom *zoom, const struct event *event,
		   bool (*is_wanted)(const void *context, const struct loc *frame),
		   struct row_sink sink);
