/* Answers of our own, through libdw, for the addresses at which the symbolizers are misled. */
#pragma once

#include "common/binary/scopes.h"
#include "common/binary/symbolizer_state.h"

/*
 * A function that the linker discarded keeps its debug information, at address 0. If it is long
 * enough to reach live code, the symbolizers take one for the other. This mends those answers.
 */
void reread_discarded(struct symbolizer *symbolizer, const struct binary *debug);
/* Replaces the answers to the scopes' questions. Call scopes_find first. */
void reread(struct symbolizer *symbolizer, struct scopes *scopes, const struct binary *debug);
/* The full path of one of a unit's files; interned, or NULL. */
const char *reread_path(Dwarf_Die *unit, const char *file);
