/* Runs asmannot on a copy of the stream for a function that has no instructions yet. */
#pragma once

#include "common/cost/profile.h"
#include "common/proc/crew.h"

/* The owner fills in the first three members. */
struct disassembler {
	struct profile *profile; /* it gains the instructions */
	struct out stream;       /* a spool */
	struct strings options;  /* for asmannot */

	struct crew crew;
	struct task task;
	const struct func *running;
	size_t insns_before;
	const char *advice;      /* from a gap row of this run */
	struct strings outcomes; /* by func index: why a function that was tried has none */
};

/*
 * Asks for the function's instructions, unless that was done. Returns NULL while they may still
 * come, or else why they will not.
 */
const char *disassembler_ask(struct disassembler *disassembler, const struct func *func);
/* Serves the child until `fd` can be read. True if it has ended meanwhile. */
bool disassembler_serve(struct disassembler *disassembler, int fd);
void disassembler_release(struct disassembler *disassembler);
