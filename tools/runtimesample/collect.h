/* Turning the files in a session's folder into one stream. */
#pragma once

#include "session.h"

#define NATIVE_RECORDING "native.data"

/* Returns 0, or -1 after a message. */
int collect(const struct session *session, struct out *out);
