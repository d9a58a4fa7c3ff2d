/* The critical path: the running and waiting that the elapsed time consisted of. */
#pragma once

#include "threads.h"

/* Writes the event and its samples. Returns 0, or -1 after a message. */
int critical_write(const struct threads *threads, struct out *out);
