/* --timeline for a profile of the heap: its size over time. */
#pragma once

#include "common/text/screen.h"
#include "common/view/report.h"

/* Returns 0, or -1 after a message. */
int write_heap_chart(struct screen *screen, const struct report *report);
