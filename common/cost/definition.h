/* What a user means by "a function": one definition, with all its instantiations and copies. */
#pragma once

#include "common/cost/profile.h"

/* For each func's index, that of the first func of its definition. The caller frees them. */
uint32_t *definitions_of(const struct profile *profile);
/* True if `name` is the function's, even without namespace, template arguments or parameters. */
bool function_is_called(const char *function, const char *name);
