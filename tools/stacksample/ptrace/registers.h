/* A stopped thread's registers. Only this file knows the architecture, and it knows x86-64. */
#pragma once

#include "common/base/str.h"

enum { CALL_ARGUMENTS = 6, REGISTER_WORDS = 34 };

struct system_call {
	uint64_t number; /* NONE for a thread that is in none */
	uint64_t arguments[CALL_ARGUMENTS];
};

struct registers {
	uint64_t raw[REGISTER_WORDS];
	struct system_call call; /* the one that it is returning from */
	int64_t result;
	uint64_t sp;
	uint64_t for_unwinding[REGISTER_WORDS]; /* those of ALL_REGISTERS */
};

extern const bool registers_are_known;

/* False if the thread has gone, or runs 32-bit code. */
bool registers_get(uint32_t tid, struct registers *registers);
/* Puts those registers back, as if their call had returned `result` and nothing were left to do. */
void registers_return(uint32_t tid, const struct registers *registers, int64_t result);
/* Puts them back, but one instruction earlier, so that the thread makes this call from that place.
 */
void registers_repeat(uint32_t tid, const struct registers *registers, struct system_call call);
/* For a thread that stands at the end of an exec: its first instructions will make this call. */
bool registers_start_with(uint32_t tid, const struct registers *registers, struct system_call call);
