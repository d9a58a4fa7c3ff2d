/* What a user means by "a function": one definition, with all its instantiations and copies. */
#pragma once

#include "profile.h"

/* For each func, by index, the index of the first func of the same definition. The caller frees it.
 */
uint32_t *definitions_of(const struct profile *profile);
/* True if `name` is the function's, with or without its namespace, template arguments and
 * parameters. */
bool function_is_called(const char *function, const char *name);
