/* Holds the text of a script against where an engine says that its functions start. */
#pragma once

#include "common/base/str.h"

/* False if a function of that name cannot start there. Columns count UTF-16 units, from 1. */
bool jstext_may_start(struct str line, uint64_t column, const char *name);
/* The line, from 1, of the text's only "function NAME"; 0 if there is not just one. */
uint64_t jstext_declaration(struct str text, const char *name);
