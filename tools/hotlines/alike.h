/* Recording a command as the old side of its diff was recorded. */
#pragma once

#include "request.h"

/* Asks for that side's events if they need perf, as cycles do, and for ptrace if that made it. */
void alike_imply(struct request *request);
