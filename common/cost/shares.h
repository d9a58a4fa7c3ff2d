/* How an amount divides among functions. */
#pragma once

#include "common/cost/profile.h"

struct share {
	const struct func *func; /* a definition, or NULL for none */
	struct amount amount;
};

/* Zeroed, it is empty. */
struct shares {
	struct share *at;
	size_t len, cap;
};

/* One set of keys serves many lists, which their user tells apart by number. */
struct share_keys {
	struct numbering keys;
	VEC(uint32_t) places; /* by key: where in its list */
};

/* Adds to the share of the function's definition. `func` may be NULL. */
void shares_add(struct shares *shares, struct share_keys *keys, uint32_t list,
		const struct func *func, struct amount amount);
/* The costliest first. Nothing may be added afterwards. */
void shares_sort(struct shares *shares);
void share_keys_release(struct share_keys *keys);
