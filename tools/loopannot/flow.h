/* One function's control flow: its blocks, and its natural loops. */
#pragma once

#include "common/cost/sum.h"
#include "decode.h"

struct block {
	uint32_t first, end; /* of the function's instructions */
	enum transfer transfer;
	VEC(struct block *) next, previous;
	struct natural_loop *loop; /* the innermost, or NULL */
	/* For the search. `order` counts from 1, in reverse postorder within each `root`. */
	struct block *root, *dominator;
	uint32_t order, visited;
	/* The blocks that it dominates, itself first, have `tree_size` numbers from `tree_first`.
	 */
	uint32_t tree_first, tree_size;
	/* Set in a root: the indirect jump that may lead to it, unless it handles an exception. */
	struct block *jump;
	bool is_handler;
};

struct natural_loop {
	struct block *header;
	struct natural_loop *outer;
	VEC(const struct block *) blocks; /* in order of address, with those of nested loops */
	struct sum *sums;                 /* by event index */
	struct loop row;
	const struct site *frame; /* the inlined call whose lines the row gives, or NULL */
	bool shown;
};

struct flow {
	enum machine machine;
	VEC(const struct insn *) code; /* in order of address */
	VEC(struct block) blocks;
	VEC(struct natural_loop *) loops; /* each before the one around it */
};

/* Fills in the blocks and the loops, from the code. */
void flow_analyze(struct flow *flow);
/* The block that holds the address, or NULL. A caller's address points into its call. */
struct block *flow_block_at(const struct flow *flow, uint64_t vaddr);
bool loop_holds(const struct natural_loop *loop, const struct block *block);

static inline const struct insn *block_last(const struct flow *flow, const struct block *block)
{
	return flow->code.at[block->end - 1];
}

static inline bool falls_through(enum transfer transfer)
{
	return transfer == GOES_ON || transfer == BRANCHES;
}
