/* Recording a command or a running process with perf, or counting a command. */
#pragma once

#include "plan.h"

void record_plan(struct stage *recorder, struct request *request, const struct strings *command);
/* Refuses a recording that could not start or would destroy a file that the run needs. */
int record_check(struct request *request);
/*
 * Records one run to request->data. `name` is NULL unless it is one of several, which must all
 * succeed. These two return 0, or -1 after a message.
 */
int record_run(const struct stage *recorder, struct request *request, const char *name);
