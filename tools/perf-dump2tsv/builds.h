/* Which of the files that have had one path a mapping is of, and what to say if that is unsure. */
#pragma once

#include "machine.h"

/* The module of a mapped file. `dso` is what its path alone would make it. */
struct module *builds_module(struct recording *recording, const struct mmap_event *event,
			     struct dso dso, uint64_t tag);
/* Warns of samples whose file is in doubt. Call it after the last sample. */
void builds_warn(struct recording *recording);
