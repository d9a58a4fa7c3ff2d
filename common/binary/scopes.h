/* The function, and the calls inlined in it, that the debug information puts at an address. */
#pragma once

#include <elfutils/libdw.h>

#include "common/binary/binary.h"

struct scope {
	uint64_t vaddr;
	size_t question; /* for the caller */
	Dwarf_Die *unit; /* NULL if no unit holds the address; a skeleton in split DWARF */
	bool lacks_dwo; /* the unit's other half is missing, or in a .dwp, where libdw does not look
			 */
	/* Outermost first. Addresses in one copy of a function have the same `at`. */
	struct levels {
		Dwarf_Die *at;
		size_t len;
	} levels;
};

struct scopes {
	struct scope *at;
	size_t len, cap;
	Dwarf *dwarf;
	struct arena arena;
};

/* Sorts the scopes and fills them in. Code that the linker discarded is passed over. */
void scopes_find(struct scopes *scopes, const struct binary *debug);
/* Unpacks compressed debug information now, which is most of what scopes_find would wait for. */
void scopes_unpack(const struct binary *debug);
void scopes_release(struct scopes *scopes);
/* The name of the .dwo file that has the rest of the unit, or NULL. */
const char *scopes_dwo_name(Dwarf_Die *unit);
/* True if part of the debug information is in .dwo files. */
bool scopes_are_split(const struct binary *debug);
/* Where code begins. Linkers leave the debug information of discarded code below this. */
uint64_t scopes_first_code(const struct binary *debug);
/* The entry that describes the function itself, rather than one copy of it. */
Dwarf_Die scopes_origin(Dwarf_Die die);
/* The function's name as the linker spells it, if that is given; interned, or NULL. */
const char *scopes_symbol(Dwarf_Die *die);
