/* What --wall adds to a recording by perf, and what keeps that recording small. */
#pragma once

#include "request.h"

/* Adds to perf's arguments. Without the right to record the kernel, waits get no stacks. */
void waits_plan(struct strings *args, bool may_record_kernel);
/* Whether perf stopped, and ended the command, because the recording had reached its limit. */
bool waits_filled(const char *path);
/* What to tell the user then. */
const char *waits_advice(void);
