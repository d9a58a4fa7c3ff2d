/* The user's own lines, each with the library calls that make up its cost. */
#pragma once

#include "common/cost/profile.h"

enum { OWN_LINE_CALLS = 2 };

/* Names are as shown. */
struct library_call {
	const char *callee; /* NULL for none */
	uint64_t period;
	const char
		*end; /* where the largest part of it ends up; NULL if that is the callee itself */
	uint64_t end_period;
};

struct own_line {
	const char *file;
	uint64_t line, column; /* the column is that of the largest part, or NONE */
	uint64_t period;       /* of the samples whose innermost own line this is */
	struct library_call calls[OWN_LINE_CALLS]; /* the largest, if they are much of the line */
};

struct own_lines {
	struct own_line *at;
	size_t len, cap;
};

/*
 * All that have a cost, the costliest first; the caller releases the list. `unowned` gets the
 * samples with no own line, but for idle time; its calls are where those end up.
 */
struct own_lines own_lines_gather(const struct profile *profile, const struct event *event,
				  struct own_line *unowned);
/*
 * "std::map::operator[], mostly in memcmp (43.2%)", or "" if the line's own code is its cost.
 * Names are shortened, and lesser parts left out, to fit `room` columns if they can.
 */
const char *own_line_calls(const struct own_line *line, uint64_t whole, size_t room);
/* What to call the function in which a call ends up. */
const char *library_end_name(const struct func *end);
/* The call in which the row waits, or "for a CPU". */
const char *wait_name(const struct bypool *row);
/* ", mostly in memcmp (43.2%)", or "" if no end stands out. */
const char *library_call_ending(const struct library_call *call, uint64_t whole, size_t name_room);
