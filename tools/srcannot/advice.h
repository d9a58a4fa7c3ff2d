/* What to tell the user about files that are missing or in doubt. */
#pragma once

#include "sources.h"

/* The cure for a file with no text. If it was found, errno must still say why it is unreadable. */
const char *advice_for_missing(const struct source_file *file);
/* Names on standard error the files that are missing or in doubt. */
void advice_print(const struct sources *sources);
