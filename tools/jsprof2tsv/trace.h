/* A trace of Chrome's, as DevTools saves it: among its events are CPU profiles, in chunks. */
#pragma once

#include "cpuprofile.h"

struct traced_profile {
	struct cpuprofile reader;
	int64_t start;
};

/* Zeroed but for `name`, it is ready. */
struct trace {
	const char *name;
	GROUPS(struct traced_profile) profiles; /* by process and id */
	GROUPS(struct thread_name { const char *text; }) thread_names;
};

/* It returns what json_input's `take` does. */
int trace_take(struct trace *trace, const struct json_value *event);
/* Adds a tree for each profile that has samples. Returns 0, or -1 after a message. */
int trace_finish(struct trace *trace, struct trees *trees);
