/* Functions' names as people write them. Rows and JSON keep the compiler's; naming.h reads both. */
#pragma once

#include "common/stream/rows.h"

/* The short name that reports show, and that options take back: "std::map::find". Interned. */
const char *shown_name(const struct func *func);
/* The same for a row's name column. `func` is the row's, or NULL where it has only a name. */
const char *shown_row_name(const struct func *func, const char *column);
/* The place of a function that V8 compiled, which only its name has: "app.js:1, optimized"; or
 * NULL. */
const char *shown_jit_place(const char *column);
/* "/x/app.js:1:14" for such a function, in every tier; or NULL. */
const char *jit_source(const char *column);
/* A definition's name in a row. One with several members goes without their template arguments. */
const char *definition_column(const struct func *definition);
/* "memcpy" for "__memcpy_evex_unaligned_erms"; NULL unless it is libc's version for a processor. */
const char *libc_variant_of(const char *symbol);
/* That, or "malloc" for "__GI___libc_malloc"; NULL if it is neither a variant nor an alias. */
const char *libc_public_name(const char *symbol);

/* True for a lambda or closure, whose first and last lines are also another function's. */
bool is_lambda(const struct func *func);
/* True for a function of a stripped file that has bounds but no name. `func` may be NULL. */
bool is_known_by_offset(const struct func *func);
