/* Java Flight Recorder's files, through the JDK's jfr program. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message. */
int jfr_convert(struct profile_file *file, struct out *out);
