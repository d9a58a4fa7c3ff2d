/* Named ranges of code, from whatever source, and the search for the one that holds an address. */
#pragma once

#include "common/base/intern.h"

struct symbol {
	uint64_t start, size;
	uint64_t entry;   /* where its function starts: elsewhere for a piece or clone */
	const char *name; /* as the linker spells it; it must outlive the table */
	uint32_t rank;    /* of symbols that overlap, the highest wins */
	bool open_ended;  /* `size` is only a bound: the next symbol ends this one */
	bool thumb;
	bool wanted; /* for the table's user */
};

/* Zeroed, it is empty. */
struct symtab {
	VEC(struct symbol) symbols;
	VEC(struct symbol) aliases; /* those that lost to another with their start; sorted */
	uint64_t *reach;            /* for each symbol, the furthest end among those up to it */
};

/* A size of 0 means up to the next symbol. */
void symtab_add(struct symtab *symtab, uint64_t start, uint64_t size, const char *name,
		uint32_t rank);
/* Sorts the table and picks one of each set of aliases. Call it before any search. */
void symtab_finish(struct symtab *symtab);
/* NULL if no symbol holds the address. */
struct symbol *symtab_find(const struct symtab *symtab, uint64_t address);
void symtab_release(struct symtab *symtab);
