/* Whether writing one path would destroy another. */
#pragma once

#include <stdbool.h>

/* True for two names of one file, even of one that is yet to be made. Either may be NULL. */
bool same_file(const char *a, const char *b);
