/* --timeline: what the threads did when, and the phases of the recording. */
#pragma once

#include "common/report/timeline.h"
#include "common/text/screen.h"
#include "common/view/report.h"

/* Returns 0, or -1 after a message. */
int write_chart(struct screen *screen, const struct report *report, struct timeline *timeline);
