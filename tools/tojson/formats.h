/* The layouts that tojson writes. Each writes one whole JSON value. */
#pragma once

#include "common/io/json.h"
#include "common/report/remarks.h"
#include "common/report/timeline.h"

enum { DEFAULT_TOP = 50 };

void write_annotate(struct json *json, const struct profile *profile, uint64_t top);
void write_rows(struct json *json, const struct profile *profile);
void write_wperf(struct json *json, const struct profile *profile, uint64_t top);
/* These return 0, or -1 after a message. */
int write_trace(struct json *json, const struct profile *profile, struct timeline *timeline);
int write_cpuprofile(struct json *json, const struct profile *profile, struct timeline *timeline,
		     bool legacy);

/* The member "coverage": what the figures leave out, and why. */
void write_coverage(struct json *json, const struct profile *profile);
/* The members "loops", of source loops, and "loop_notes"; nothing if the stream has no loop. */
void write_loops(struct json *json, const struct profile *profile);
/* The member "remarks". */
void write_remarks(struct json *json, const struct remark_list *remarks);
/* Opens an object with the members that every row of costs has. */
void open_cost_row(struct json *json, const struct cost *cost);
