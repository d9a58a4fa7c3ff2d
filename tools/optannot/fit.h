/* Signs that remarks come from another version of a source than the one that was recorded. */
#pragma once

#include <time.h>

#include "message.h"
#include "sampled.h"

/* These return the sign, or NULL. `function` is the message's, demangled and interned. */
const char *misfit_by_place(const struct source *source, const struct message *message,
			    const char *function);
const char *misfit_by_time(const struct source *source, struct timespec remarks_written);
