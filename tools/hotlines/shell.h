/* Commands as text that any POSIX shell runs. hotlines itself runs none of it. */
#pragma once

#include "plan.h"

/* Prints the plan, for --dry-run. Returns 0, or -1 after a message. */
int shell_print_plan(const struct plan *plan, const struct request *request);
