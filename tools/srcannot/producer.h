/* How a unit of a binary was compiled, as far as its debug information and symbols tell. */
#pragma once

#include <elfutils/libdw.h>

#include "common/binary/binary.h"
#include "common/stream/rows.h"

/* Sets the row's compiler, version and optimization. */
void producer_read(Dwarf_Die *unit, struct built *built);
/* "AddressSanitizer", "coverage" and the like, joined by " and "; NULL for none. */
const char *producer_instrumentation(const struct binary *binary);
