/* Which compilation a remark is of: each unit compiles a header anew, and LTO all code twice. */
#pragma once

#include "kept.h"

/* Confines the remarks on headers, from `first` on, to the functions that `unit` may have compiled.
 */
void stages_confine(struct kept_list *list, size_t first, const char *unit);
/*
 * Drops what the link made obsolete, and passes on what it left standing. `linked` holds the
 * interned names of the functions that the link compiled.
 */
void stages_settle(struct kept_list *list, const struct sampled *sampled,
		   const struct table *linked);
