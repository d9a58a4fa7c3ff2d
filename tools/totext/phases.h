/* Joins the steps of time into phases, and names each by the function that sets it apart. */
#pragma once

#include "mixes.h"

/* Indexes of ingredients, or NOT_FOUND. */
struct phase_name {
	size_t function;
	size_t callee; /* where most of that function's part goes */
	bool waits;    /* for most of the phase, no thread ran */
};

/* Afterwards each mix is a phase. */
void phases_join(struct mixes *mixes);
struct phase_name phase_name(const struct mixes *mixes, size_t phase);
