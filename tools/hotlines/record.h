/* Recording a command or a running process, with whichever recorder the request needs. */
#pragma once

#include "plan.h"

/* The recorder will write to request->recording. */
void record_plan(struct stage *recorder, struct request *request, const struct strings *command);
/* The same for a single run. */
void record_plan_once(struct plan *plan, struct request *request);
/*
 * These return 0, or -1 after a message. The first refuses a recording that could not start or
 * would destroy a file that the report needs.
 */
int record_check(struct request *request);
/* Records the single run, and keeps it as request->data. */
int record_once(struct plan *plan, struct request *request);
/* Records one of several runs, which must all succeed. */
int record_run(const struct stage *recorder, struct request *request, const char *name);
