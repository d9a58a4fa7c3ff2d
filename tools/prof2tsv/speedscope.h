/* speedscope's JSON, as py-spy, rbspy and dotnet-trace write it. */
#pragma once

#include "common/stream/profile_file.h"

/* Writes a whole stream. Returns 0, or -1 after a message. */
int speedscope_convert(struct profile_file *file, struct out *out);
