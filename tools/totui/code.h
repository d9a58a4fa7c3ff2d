/* The instructions of a level's function: those of the compiled function that holds it. */
#pragma once

#include "common/text/body.h"
#include "levels.h"

/* Zeroed, it is empty. */
struct code {
	struct body body;
	VEC(uint32_t) of_addr;  /* by address: the index of its instruction, or NO_INDEX */
	VEC(struct cost) costs; /* by instruction */
};

/*
 * The compiled function with the most cost of the opened line, or else of the level's function.
 * NULL if no sample passes through.
 */
const struct func *code_host(struct level *level, const struct topic *opened);
/* The body stays empty if the profile has no instructions of the host. */
void code_gather(struct code *code, struct level *level, const struct func *host,
		 const struct topic *opened);
/* The index of the instruction that holds the address, if that is one of the host's. */
size_t code_find(const struct code *code, uint64_t vaddr);
