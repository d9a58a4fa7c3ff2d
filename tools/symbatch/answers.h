/* From a helper's reply and our own symbols to an address's loc rows. */
#pragma once

#include "batch.h"

/* Appends the address's inline chain to batch->locs. */
void answers_add(struct batch *batch, struct job *job, struct addr *addr);
