/*
 * The functions of an ELF file. We read them ourselves because symbolizers ignore sizes, choose
 * among aliases differently, and name no PLT stubs.
 */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/symtab.h"

/* Adds the file's functions. Their names live as long as the binary is open. */
void elfsyms_add(struct symtab *symtab, const struct binary *binary);
/* Adds a "NAME@plt" for each stub. The table must be finished, and must be finished again. */
void elfsyms_add_plt(struct symtab *symtab, const struct binary *binary);
/* False if the file has no symbol of that name. */
bool elfsyms_value(const struct binary *binary, const char *name, uint64_t *value);
