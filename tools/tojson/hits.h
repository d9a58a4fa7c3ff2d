/* One event as WindowsPerf sees it: sample counts by holding function, and by innermost line. */
#pragma once

#include "common/cost/profile.h"
#include "common/io/json.h"

struct line_hits {
	const char *file;
	uint64_t line, hits;
	const struct addr *hottest; /* of the addresses behind it */
	uint64_t hottest_hits;
};

struct function_hits {
	const char *symbol;
	const struct func *func; /* NULL for a row that stands for several */
	uint64_t count;
	GROUPS(struct line_hits) lines; /* most hits first */
};

struct event_hits {
	const struct total *total;
	GROUPS(struct function_hits) functions; /* most samples first */
	size_t shown;
};

struct hits {
	VEC(struct event_hits) events; /* in order of name */
	uint64_t top, generated, dropped;
};

struct hits hits_count(const struct profile *profile, uint64_t top);

/* Writes the members sample_display_row, samples_generated and samples_dropped. */
void hits_write_counts(struct json *json, const struct hits *hits);
/* Writes the members of an event's object. `more`, if set, adds members to each line's object. */
void hits_write_event(struct json *json, const struct event_hits *event,
		      void (*more)(struct json *json, const struct line_hits *line,
				   const void *context),
		      const void *context);
/* A function as WindowsPerf names it: "name" in an executable, "name:module" in a library. */
const char *hits_symbol(const struct func *func, bool with_parameters);
