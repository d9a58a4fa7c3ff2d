/* Running the planned pipelines, and judging how they ended. */
#pragma once

#include "plan.h"

struct outcome {
	int status;    /* the gravest of any stage, to exit with */
	bool is_whole; /* the output is complete, as it is even after a gate has failed */
};

/* The last stage writes to `output`, which stays the caller's. */
struct outcome launch_plan(const struct plan *plan, int output);
/* Has the filters judge their own options, on no input. Returns 0, or a status after a message. */
int launch_option_checks(const struct plan *plan);
