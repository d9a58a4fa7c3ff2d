/* For --any: a stream goes through as it is. */
#pragma once

#include "common/io/input.h"
#include "common/io/out.h"

/* If there is a `text_path`, the rows of source text go there too. Returns 0, or -1 after a
 * message. */
int pass_stream(struct input *in, struct out *out, const char *text_path);
