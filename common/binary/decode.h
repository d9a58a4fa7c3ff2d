/* The little that is read from machine code without a disassembler, for x86-64 and arm64. */
#pragma once

#include "common/binary/binary.h"
#include "common/stream/rows.h"

/*
 * Whether threads hold each other up here: by a locked instruction, or a spin's pause. It looks at
 * the instruction at `vaddr` and at the one before, since a sample usually falls just after a slow
 * instruction. `start` is where the function starts, or NONE. `code` may be NULL.
 */
enum sync sync_at(const struct binary *code, uint64_t vaddr, uint64_t start);
/* True if one of the instructions in a function's bytes is a plain return. */
bool decode_has_return(const struct binary *code, struct str function);
