/* Recording with perf, for the events and the kinds of stack that stacksample does not have. */
#pragma once

#include "plan.h"

#define WITHOUT_PERF "or leave out --record-event and --call-graph, which alone need it"

/* The status with which perf refuses its options. It looks like death by SIGHUP. */
enum { PERF_WRONG_USAGE = 129 };

void perf_plan(struct stage *recorder, struct request *request, const struct strings *command);
/* The cure, after perf has written nothing. */
const char *perf_advice(void);
