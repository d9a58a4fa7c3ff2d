/* The user frames of a sample that carries registers and a copy of its stack. */
#pragma once

#include "common/binary/cfi.h"
#include "common/binary/image.h"
#include "tools/perf-dump2tsv/machine.h"

struct copied_stack {
	uint64_t abi, mask; /* which registers `regs` holds, in perf's numbering */
	struct str regs, bytes;
	bool full; /* the stack was larger than the copy */
};

/* What is needed to unwind through one module. */
struct unwind_files {
	struct image image;
	struct cfi cfi;
	bool is_go; /* then the image has its symbols */
};

/* Zeroed but for `machine`, it is ready. */
struct unwinder {
	struct machine *machine;
	struct numbering modules;
	VEC(struct unwind_files *) files;
	bool refused;
};

/* Appends the frames. `skip_first` leaves out the one that the sample's IP has given. */
void unwind(struct unwinder *unwinder, const struct space *space, const struct copied_stack *stack,
	    bool skip_first, struct buf *frames);
void unwinder_release(struct unwinder *unwinder);
