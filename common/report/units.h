/* Figures as people read them. Each function returns an interned string. */
#pragma once

#include "common/stream/event.h"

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
