/* The C library has several symbols for a function that people know by one name. */
#pragma once

#include "common/base/intern.h"

/* "memcpy" for "__memcpy_evex_unaligned_erms"; NULL if the symbol is not one processor's version.
 */
const char *libc_variant_of(const char *symbol);
/* That, or "malloc" for "__GI___libc_malloc"; NULL if the symbol is neither a variant nor an alias.
 */
const char *libc_public_name(const char *symbol);
