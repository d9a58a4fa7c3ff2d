/* Gzipped input. */
#pragma once

#include "common/io/input.h"

/* If the input is gzipped, it yields the content from now on. Returns 0, or -1 after a message. */
int input_gunzip(struct input *in);
bool input_is_gzipped(const struct input *in);
