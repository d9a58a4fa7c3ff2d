/*
 * Decides which frames are the same function. symbatch and a merge in addrcollect both use it,
 * so that symbolizing before or after merging gives the same functions.
 */
#pragma once

#include "out.h"
#include "rows.h"

/* Zeroed, it is empty. */
struct functions {
	struct table keys;
	VEC(struct func *) all;
	VEC(struct func *) same_as; /* by index in `all` */
	struct arena arena;
};

/* The function that `wanted` describes; its key is ignored. `entry` is NONE for inlined code. */
const struct func *functions_intern(struct functions *functions, const struct func *wanted);
/* Writes the func rows that the locs use, and then the locs, whose `func` came from this table. */
void functions_write(struct functions *functions, struct loc *locs, size_t count, struct out *out);
void functions_release(struct functions *functions);
