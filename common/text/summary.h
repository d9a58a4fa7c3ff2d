/* The first screen: where did the time go? */
#pragma once

#include "common/report/findings.h"
#include "common/text/report.h"

/* The selection, and a headline for each event. */
void write_overview(struct report *report);
void write_notes(struct report *report);
/* For each event: the user's lines, functions, libraries and gaps. The notes follow the first
 * table. */
void write_rankings(struct report *report, bool with_notes);
/* Two of those tables alone. The lines are the user's own, if there are any. */
void write_line_table(struct report *report, const struct total *total);
void write_function_table(struct report *report, const struct total *total);
/* What the recorded command took, or each side of a diff. */
void write_usage(struct report *report);
