/* The names of JIT code, from the perf-PID.map file that its runtime wrote. */
#pragma once

#include "recording.h"

bool jit_has_map(const struct recording *recording, uint64_t pid);
/* Adds the symbols of the process's map, if one is found. Their names are kept in `names`. */
void jit_symbols(const struct recording *recording, uint64_t pid, struct symtab *symtab,
		 struct arena *names);
void jit_warn_of_unused_maps(struct recording *recording);
