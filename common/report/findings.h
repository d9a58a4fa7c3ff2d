/* What the first screen says about one event, in the same words for every writer. */
#pragma once

#include "common/cost/profile.h"
#include "common/report/own_lines.h"

/* What to say where there are no own lines. */
#define NO_OWN_LINES                                                                               \
	"No sample reached a line of yours. Build your code with -g, or name its folder with "     \
	"--own."

/* As `top`: every row, even one without self cost, and every list. */
#define ALL_ROWS UINT64_MAX

struct cost_rows {
	const struct cost **at; /* each is the start of its row */
	size_t len, cap;
};

/* A list that is not worth showing is empty. Each has the most self cost first. */
struct findings {
	const struct total *total;
	struct own_lines own;
	struct own_line unowned; /* what no own line leads to; its period is 0 if that is little */
	struct cost_rows functions; /* struct byfunc */
	struct cost_rows lines;     /* struct byline; only where there are no own lines */
	struct cost_rows libraries; /* struct bydso */
};

/* With `top` each list has up to that many rows; with 0, the few that matter. */
struct findings findings_gather(const struct profile *profile, const struct total *total,
				uint64_t top);
void findings_release(struct findings *findings);

/* The name of what our own recorder was given, or NULL. */
const char *findings_command(const struct profile *profile);
/* That, or the main program's name, or else the event's. */
const char *findings_title(const struct profile *profile, const struct total *total);
/* What follows it: "3.08 s of CPU, 3,079 samples; your code 2%, libraries 85%, kernel 13%". */
const char *findings_headline(const struct profile *profile, const struct total *total);
/* The rows that rank functions: by definition, unless the stream is too old to have those. */
enum row_kind findings_function_rows(const struct profile *profile);
