/* Showing a report through the user's pager. */
#pragma once

#include "plan.h"

/* True if standard output is a terminal and the pager is installed. */
bool pager_is_possible(void);
/* Runs the plan into the pager, waits for both, and returns the stages' status. */
int pager_run(const struct plan *plan, struct request *request);
