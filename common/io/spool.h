/* A spool holds output in an unlinked temporary file, until it is read back from its `fd`. */
#pragma once

#include "common/io/out.h"

/* Returns 0, or -1 after a message. */
int spool_open(struct out *spool);
/* Writes what is left and seeks to the start. Returns 0, or -1 after a message. */
int spool_rewind(struct out *spool);
/* Closes and frees a spool, or a zeroed one. */
void spool_release(struct out *spool);
/* Makes a folder in the same place, and gives its absolute path. NULL after a message. */
const char *spool_folder(void);
/* With all that it holds. */
void spool_remove_folder(const char *folder);
