/* The formats that toprof writes. Those that return an int give 0, or -1 after a message. */
#pragma once

#include "common/cost/threads.h"
#include "common/report/timeline.h"

void write_folded(struct out *out, const struct profile *profile);
void write_callgrind(struct out *out, const struct profile *profile);
int write_pprof(struct out *out, const struct profile *profile, const struct threads *threads);
int write_go_cpu(struct out *out, const struct profile *profile, const struct threads *threads);
int write_systrace(struct out *out, const struct profile *profile, struct timeline *timeline,
		   bool with_header);

/* For formats with no escapes: a name on one line, with each of the `reserved` bytes replaced. */
const char *plain_text(const char *name, const char *reserved, char replacement);
