/* An instruction's text, as either objdump prints it: its parts, and where control goes next. */
#pragma once

#include "common/base/str.h"

/* Of other machines only the branches are known. */
enum machine { MACHINE_OTHER, MACHINE_X86, MACHINE_ARM64 };

enum transfer { GOES_ON, BRANCHES, JUMPS, JUMPS_INDIRECTLY, STOPS };

struct opcode {
	struct str name, operands; /* without prefixes, and without a comment or a symbol's name */
	bool locked;
};

/* ANY(name, str_starts, "add", "sub") */
#define ANY(text, matches, ...) str_any(matches, text, LIST(__VA_ARGS__))

/* From the number in an ELF header. */
enum machine machine_of_elf(unsigned number);
struct opcode opcode_of(const char *text);
bool opcode_is_call(struct opcode opcode);
bool opcode_is_trap(struct opcode opcode);
bool opcode_is_padding(struct opcode opcode);
/* A call goes on. */
enum transfer opcode_transfer(enum machine machine, const char *text, bool has_target);
