/*
 * Decides which frames are the same function. symbatch and a merge in addrcollect both use it,
 * so that symbolizing before or after merging gives the same functions.
 */
#pragma once

#include "common/io/out.h"
#include "common/stream/rows.h"

/* Zeroed, it is empty. */
struct func_table {
	struct table keys;
	VEC(struct func *) all;
	VEC(struct func *) same_as; /* for each of `all`, the function that it is written as */
	struct arena arena;
};

/* The function that `wanted` describes; its key is ignored. `entry` is NONE for inlined code. */
const struct func *func_table_intern(struct func_table *functions, const struct func *wanted);
/* Writes the func rows that the locs use, and then the locs, whose `func` came from this table. */
void func_table_write(struct func_table *functions, struct loc *locs, size_t count,
		      struct out *out);

/* How much an address's answer says: 0 for none, up to LOC_FINAL when asking again cannot help. */
enum { LOC_FINAL = 3 };
int loc_quality(const struct loc *innermost);
