/* Names that fit a narrow place. */
#pragma once

#include "common/base/intern.h"

/* The function's name, shortened until it fits in `room` columns if it can. It can be typed back.
 */
const char *shorten_name(const char *function, size_t room);
