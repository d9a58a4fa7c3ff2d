/* Figures, names and the words of the stream's columns, as reports say them. */
#pragma once

#include "common/cost/profile.h"

/* Each function returns an interned or a constant string. */

/* What one of several runs had, to the nearest whole. What was something stays something. */
static inline uint64_t mean_of(uint64_t sum, uint64_t runs)
{
	return runs > 1 && sum ? MAX(sum / runs + (2 * (sum % runs) >= runs), 1) : sum;
}

/* "1,234,567" */
const char *units_number(uint64_t number);
/* "1 sample", "2,000 samples" */
const char *units_count(uint64_t count, const char *noun);
/* A period in the event's unit, such as "1.25 s". */
const char *units_amount(const struct event *event, uint64_t period);
/* Nanoseconds, as "1.25 s" or "12.5 ms". */
const char *units_time(uint64_t period);
/* "12.3 MB" */
const char *units_bytes(uint64_t bytes);
/* "62.6%", or "<0.1%" for what would read as nothing. */
const char *units_share(uint64_t part, uint64_t whole);
/* "+2.5%", or "0.0%" with no sign for what rounds to that. */
const char *units_signed_percent(double value);

/* The function's name, shortened until it fits in `room` columns if it can. It can be typed back.
 */
const char *shorten_name(const char *function, size_t room);
/* "CPU time" for cpu-clock:uhpppH; the stream's name if another event would read the same. */
const char *event_title(const struct profile *profile, const struct event *event);
/* What to call the function in which a library call ends up: a system call goes by its name. */
const char *library_end_name(const struct func *end);

/* What the diff's basis assumes. */
const char *basis_phrase(const struct diffall *all);
/* Why a file may not be the one that was compiled, or NULL. */
const char *file_doubt(enum file_state state);
/* A reason in a few plain words. */
const char *reason_phrase(enum reason reason);
