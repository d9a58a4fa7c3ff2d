/* The bythread and bypool rows. */
#pragma once

#include "common/cost/census.h"

void thread_rows_put(const struct pools *pools, const struct threads *threads,
		     const struct zoom *zoom, const struct event *event, struct row_sink sink);
