/* The bounds of functions without symbols: .eh_frame has one description (FDE) for each. */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/symtab.h"

/* Sets the start, entry and size of the function that holds the address. False if none does. */
bool fde_bounds(const struct binary *binary, uint64_t vaddr, struct symbol *symbol);
