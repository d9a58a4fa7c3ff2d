/*
 * The cost rows of a listing under --focus: the focused function or line (focus), the lines below
 * it (inside), and the calls into and out of it (edge). They go by definition, so that the
 * instantiations of a template are one function.
 */
#pragma once

#include "common/cost/sum.h"
#include "common/cost/zoom.h"

/* Gives the rows, but of the lines below the focus only those that have a wanted frame. */
void zoom_rows_put_some(struct zoom *zoom, const struct event *event,
			bool (*is_wanted)(const void *context, const struct loc *frame),
			struct row_sink sink);
/* Gives all the rows; none if the zoom has no path. */
void zoom_rows_put(struct zoom *zoom, const struct event *event, struct row_sink sink);
