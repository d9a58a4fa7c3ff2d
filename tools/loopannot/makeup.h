/* What a loop is made of: counts of its instructions, and the width of its vectors. */
#pragma once

#include "decode.h"

/* Zeroed, it is empty. */
struct makeup {
	uint64_t all, divisions, square_roots, calls, atomics, spills;
	uint64_t packed, packed_bits; /* arithmetic on whole vectors, and the widest of it */
	/* Scalar code too stores and masks whole registers: these count only without scalar data.
	 */
	uint64_t moved_bits, scalar_data;
	bool undecoded; /* objdump did not know an instruction */
	enum loop_vectors vectors;
	uint8_t held[REGISTERS + 1]; /* for lanes.h */
};

/* Give it a loop's instructions in order. The machine must be x86 or arm64. */
void makeup_add(struct makeup *makeup, enum machine machine, bool has_frame_pointer,
		const struct insn *insn);
/* 0 for scalar code, or NONE where `vectors` says why there is no width. */
uint64_t makeup_vector_bits(const struct makeup *makeup);
