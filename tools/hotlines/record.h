/* Recording a command or a running process with perf. */
#pragma once

#include "plan.h"

void record_plan(struct stage *recorder, struct request *request);
/* Refuses a recording that could not start or would destroy a file that the run needs. */
int record_check(struct request *request);
/* These two return 0, or -1 after a message. */
int record_run(const struct stage *recorder, struct request *request);
