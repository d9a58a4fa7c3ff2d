/* From a linker's name to the programmer's. It is done here so that every back end agrees. */
#pragma once

#include "common/base/intern.h"

/* Interned, and without a symbol version or the suffix of a clone; [unknown] for NULL. */
const char *demangle(const char *symbol);
/* Appends the same name, and remembers nothing. */
void demangle_into(struct buf *to, struct str symbol);
/* Rows keep these two languages' symbols. Interned, or NULL if the symbol is not understood. */
const char *demangle_ada(const char *symbol);
const char *demangle_d(const char *symbol);
/* The symbol of the function that this one is a piece or a clone of; else the symbol itself. */
struct str symbol_origin(struct str symbol);
/* Forgets the answers, which intern_release_all would leave dangling. */
void demangle_release(void);

/* True for the symbols of C++ and Rust. */
static inline bool symbol_is_mangled(const char *symbol)
{
	return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}
