/* What an instruction does, from its text: x86 in either syntax, and arm64. */
#pragma once

#include "common/binary/opcode.h"
#include "common/stream/rows.h"

enum { REGISTERS = 32, OPERANDS = 4, NO_REGISTER = REGISTERS };

/* An instruction with its floating-point and vector registers. */
struct operation {
	struct opcode opcode;
	unsigned operands[OPERANDS], count; /* the destination first */
	uint64_t bits;                      /* of the widest x86 vector register, or 0 */
	struct str address;                 /* what stands in brackets; empty without them */
};

struct operation decode_operation(enum machine machine, const struct insn *insn);
enum transfer decode_transfer(enum machine machine, const struct insn *insn);
bool decode_sets_frame_pointer(const struct insn *insn);
