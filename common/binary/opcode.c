#include "common/binary/opcode.h"

#include <elf.h>

enum machine machine_of_elf(unsigned number)
{
	return number == EM_X86_64    ? MACHINE_X86
	       : number == EM_AARCH64 ? MACHINE_ARM64
				      : MACHINE_OTHER;
}

/* Braces name the encoding, as in "{vex}" and "{rex2 0x4}". */
static bool is_prefix(struct str word)
{
	return ANY(word, str_starts, "{", "rep", "rex") || str_ends(word, "}") ||
	       ANY(word, str_is, "lock", "bnd", "notrack", "addr32", "data16", "xacquire",
		   "xrelease", "cs", "ds", "es", "fs", "gs", "ss");
}

struct opcode opcode_of(const char *text)
{
	struct opcode opcode = { .operands = str_of(text) };

	do {
		/* asmannot --verbatim keeps objdump's tabs and repeated spaces. */
		opcode.name = str_first(opcode.operands, strcspn(opcode.operands.at, " \t"));
		opcode.operands = str_trim_start(str_from(opcode.operands, opcode.name.len));
		opcode.locked |= str_is(opcode.name, "lock");
	} while (opcode.operands.len && is_prefix(opcode.name));
	opcode.operands = str_first(opcode.operands, str_find(opcode.operands, " <"));
	opcode.operands = str_first(opcode.operands, str_find(opcode.operands, " # "));
	opcode.operands = str_trim_end(str_first(opcode.operands, str_find(opcode.operands, "//")));
	return opcode;
}

bool opcode_is_call(struct opcode opcode)
{
	return ANY(opcode.name, str_starts, "call", "blr") ||
	       ANY(opcode.name, str_is, "bl", "blx", "jal", "jalr", "brasl");
}

bool opcode_is_trap(struct opcode opcode)
{
	return ANY(opcode.name, str_starts, "ud0", "ud1", "ud2") ||
	       ANY(opcode.name, str_is, "udb", "int3", "brk", "udf");
}

bool opcode_is_padding(struct opcode opcode)
{
	return str_starts(opcode.name, "nop") || str_is(opcode.name, "int3") ||
	       (str_is(opcode.name, "xchg") && ANY(opcode.operands, str_is, "%ax,%ax", "ax,ax"));
}

/* A jump through a fixed slot, or through the linker's registers, goes to another function. */
static bool is_tail_call(enum machine machine, struct str operands)
{
	return machine == MACHINE_X86 ? ANY(operands, str_has, "(%rip)", "[rip")
				      : ANY(operands, str_is, "x16", "x17", "lr", "ra");
}

enum transfer opcode_transfer(enum machine machine, const char *text, bool has_target)
{
	struct opcode opcode;

	/* Most instructions are ruled out by their first letter. */
	if (!has_target && machine != MACHINE_OTHER && !strchr("bdeijnru", text[0]))
		return GOES_ON;
	opcode = opcode_of(text);
	if (has_target && opcode_is_call(opcode))
		return GOES_ON;
	if (has_target)
		return ANY(opcode.name, str_is, "jmp", "jmpq", "b", "b.n", "b.w", "j") ? JUMPS
										       : BRANCHES;
	if (ANY(opcode.name, str_is, "jmp", "jmpq", "br", "braa", "braaz", "brab", "brabz", "bx",
		"jr", "bctr", "tbb", "tbh"))
		return is_tail_call(machine, opcode.operands) ? STOPS : JUMPS_INDIRECTLY;
	if (ANY(opcode.name, str_starts, "ret", "iret", "eret") || opcode_is_trap(opcode) ||
	    (machine == MACHINE_OTHER &&
	     (str_is(opcode.name, "blr") || str_ends(opcode.operands, "pc}"))))
		return STOPS;
	return GOES_ON;
}
