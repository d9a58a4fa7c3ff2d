/* Tells an input by its content and hands it to the reader for it. */
#pragma once

#include "recording.h"

/* Each returns 0, or -1 after a message. `any` also accepts what other tools read. */
int formats_convert(const char *path, struct reader_options *options, bool any, struct out *out);
int formats_identify(const char *path, struct out *out);
