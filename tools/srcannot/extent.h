/* A function's first and last line. No symbolizer tells them, so they are read off its braces. */
#pragma once

#include "text.h"

/* The line that defines the function around line `inside`; `inside` itself if none is found. */
uint64_t extent_first_line(const struct text *text, const char *function, uint64_t inside);
/* The line that ends the function defined on line `first`; `first` itself if none is found. */
uint64_t extent_last_line(const struct text *text, const char *function, uint64_t first);
