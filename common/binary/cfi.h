/* Call frame information: for each address of a binary, how to get its caller's registers. */
#pragma once

#include <elfutils/libdw.h>

#include "common/binary/finder.h"

/* Registers go by their DWARF numbers. */
enum { CFI_REGISTERS = 33 };

struct cfi_abi {
	unsigned machine, registers;
	unsigned sp, fp, link; /* `link` is the column of the return address */
};

/* Where a value is: an offset from a base, or else an expression. */
struct cfi_place {
	unsigned reg; /* for the frame's address, the base; else the register that is restored */
	uint64_t offset;
	const Dwarf_Op *ops;
	size_t op_count;
};

struct cfi_rule {
	struct cfi_place frame;
	const struct cfi_place *saved; /* offsets count from the frame's address */
	size_t saved_count;
	bool outermost, signal;
};

/* Zeroed but for `files`, it is ready. */
struct cfi {
	struct found files;
	bool opened, debug_opened;
	Dwarf_CFI *exceptions, *debug;
	Dwarf *dwarf;
	struct numbering addresses;
	VEC(const struct cfi_rule *) rules;
	struct arena arena;
};

/* NULL for an architecture that we cannot unwind. */
const struct cfi_abi *cfi_abi_of(unsigned machine);
/* NULL if the binary has no rule for the address. Each is worked out once. */
const struct cfi_rule *cfi_rule_at(struct cfi *cfi, uint64_t vaddr);
enum framing cfi_framing(struct cfi *cfi, uint64_t vaddr);
void cfi_release(struct cfi *cfi);
