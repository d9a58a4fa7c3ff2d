/* How a row's cost divides among names, such as the functions in which a call ends up. */
#pragma once

#include "common/view/view.h"

struct share {
	const char *name; /* interned, or NULL */
	uint64_t period;
};

/* Functions that read alike count as one. Zeroed, it is empty. */
struct shares {
	GROUPS(struct share) all;
};

void shares_add(struct shares *shares, const char *name, uint64_t period);
/* The costliest first. Nothing may be added afterwards. */
void shares_rank(struct shares *shares);
/*
 * Goes on with the last row, a call of `callee`: "mostly in memcmp (43.2%)", with the figure in
 * that column. False if no end stands out.
 */
bool view_add_end(struct view *view, size_t column, const char *callee, uint64_t period,
		  struct shares *ends);
