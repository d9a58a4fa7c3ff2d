/* Recording a command as the old side of its diff was recorded. */
#pragma once

#include "request.h"

/* If that side has only events that need perf, such as cycles, it asks for them. */
void alike_imply(struct request *request);
