/* The source lines of a scope's levels, as a symbolizer would give them, by our own reading. */
#pragma once

#include "common/binary/scopes.h"
#include "common/binary/sequences.h"
#include "common/binary/symbolizer_state.h"

/* It holds one unit's line table at a time, so give it scopes in the order of places_order. */
struct places {
	const struct binary *debug;
	const Dwarf_Die *unit;
	struct line_rows rows;
	VEC(uint64_t) reach;  /* for each row, the furthest end among those up to it */
	struct strings paths; /* by file number; NULL until it is needed */
};

void places_order(struct scopes *scopes);
/* These set a place's file, line and column: of the address itself, and of the call of a level. */
struct place places_innermost(struct places *places, const struct scope *scope);
struct place places_call(struct places *places, const struct scope *scope, size_t level);
void places_release(struct places *places);
/* The line at which a function is declared, or 0. */
uint32_t places_first_line(Dwarf_Die *function);
