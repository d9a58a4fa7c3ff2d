/*
 * Repeated runs of one command, or of two in turn. Each recording is turned into a stream at once
 * and makes room for the next. All are in files without a name, so no signal can leave one behind.
 * Unless their number is given, compared runs go on until the diff of those so far is clear.
 */
#pragma once

#include "plan.h"

/* Also points the request's inputs at the streams to come. Both return 0, or -1 after a message. */
int series_plan(struct series *series, struct request *request);
int series_run(const struct plan *plan, struct request *request);
