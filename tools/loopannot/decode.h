/* What an instruction does, from its text: x86 in either syntax, and arm64. */
#pragma once

#include "common/stream/rows.h"

/* Of other machines only the branches are known. */
enum machine { MACHINE_OTHER, MACHINE_X86, MACHINE_ARM64 };

/* Where control goes next. */
enum transfer { GOES_ON, BRANCHES, JUMPS, JUMPS_INDIRECTLY, STOPS };

/* Counts of instructions. Zeroed, it is empty. */
struct makeup {
	uint64_t all, divisions, square_roots, calls, atomics, spills;
	uint64_t packed, packed_bits; /* arithmetic on whole vectors, and the widest of it */
	/* Scalar code too stores and masks whole registers: these count only without scalar data.
	 */
	uint64_t moved_bits, scalar_data;
	bool undecoded; /* objdump did not know an instruction */
	bool scalable;  /* the width is the processor's choice */
};

enum transfer decode_transfer(enum machine machine, const struct insn *insn);
bool decode_is_padding(const struct insn *insn);
bool decode_sets_frame_pointer(const struct insn *insn);
void makeup_add(struct makeup *makeup, enum machine machine, bool has_frame_pointer,
		const struct insn *insn);
/* 0 for scalar code, or NONE. */
uint64_t makeup_vector_bits(const struct makeup *makeup);
