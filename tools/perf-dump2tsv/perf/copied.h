/* The user frames of a sample that carries registers and a copy of its stack. */
#pragma once

#include "common/binary/unwind.h"
#include "tools/perf-dump2tsv/machine.h"

/* Zeroed but for `machine`, it is ready. */
struct copied_stacks {
	struct machine *machine;
	struct unwinder unwinder;
	struct numbering modules;
	VEC(struct unwind_files *) files;
	bool refused;
};

/*
 * Appends the frames. `abi` is the sample's, from which the capture gets its machine. `skip_first`
 * leaves out the frame that the sample's IP has given.
 */
void copied_unwind(struct copied_stacks *copied, const struct space *space, uint64_t abi,
		   struct thread_capture capture, bool skip_first, struct buf *frames);
void copied_release(struct copied_stacks *copied);
