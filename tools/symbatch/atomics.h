/* Finds the instructions at which threads hold each other up: locked ones, and a spin's pause. */
#pragma once

#include "common/binary/binary.h"
#include "common/stream/rows.h"

/*
 * Looks at the instruction at `vaddr` and at the one before, since a sample usually falls just
 * after a slow instruction. `start` is where the function starts, or NONE. `code` may be NULL.
 */
enum sync sync_at(const struct binary *code, uint64_t vaddr, uint64_t start);
