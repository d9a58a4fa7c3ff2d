#include "iterations.h"

#include "common/cost/decisions.h"
#include "common/cost/facts.h"

/* With fewer, chance alone moves the quotient by more than a fifth. */
enum { FEWEST_ENTRIES = 25 };

NAMED_VEC(branches, const struct taken_branch *); /* by DSO and target */

/* Branches are counted over the whole recording, so they say nothing of a part of it. */
static bool keeps_whole_recording(const struct profile *profile)
{
	struct meta unused;

	return !vec_any_ptr(select, &profile->selects,
			    select_as_meta(select, &unused) && !text_is(select->option, "event") &&
				    !text_is(select->option, "dso")) &&
	       !profile_meta(profile, "sliced_by");
}

static int compare_target(const struct taken_branch *branch, const struct dso *dso, uint64_t to)
{
	return branch->dso != dso ? ORDER(branch->dso->key.index, dso->key.index)
				  : ORDER(branch->to, to);
}

static uint64_t start_of(const struct flow *flow, const struct block *block)
{
	return flow->code.at[block->first]->vaddr;
}

/* `source` is NULL for a caller. */
static void arrive(const struct block *block, const struct block *source, uint64_t count)
{
	struct natural_loop *loop = block->loop;

	if (!loop || loop->header != block)
		return;
	add_short_of_none(&loop->row.iterations, count);
	if (!source || !loop_holds(loop, source))
		add_short_of_none(&loop->row.entries, count);
}

static bool ends_in_call(const struct flow *flow, const struct block *block)
{
	return block->transfer == GOES_ON &&
	       opcode_is_call(opcode_of(block_last(flow, block)->text));
}

/* By a jump, a call, or the return from a call. The return from an interrupt is no arrival. */
static void land(const struct flow *flow, const struct block *block, uint64_t from, uint64_t count)
{
	const struct block *source = from == NONE ? NULL : flow_block_at(flow, from);

	if (source && block_last(flow, source)->vaddr == from && source->transfer != GOES_ON &&
	    source->transfer != STOPS)
		arrive(block, source, count);
	else if (start_of(flow, block) == flow->code.at[0]->func->entry)
		arrive(block, NULL, count);
	else if (block != flow->blocks.at && ends_in_call(flow, block - 1))
		arrive(block, block - 1, count);
}

/* `shift` leads from the branch's addresses to the instructions'. */
static void follow(const struct flow *flow, const struct taken_branch *branch, uint64_t shift)
{
	const struct block *first = flow_block_at(flow, branch->to + shift),
			   *last = flow_block_at(flow, branch->until + shift);

	if (!first || !last || last < first)
		return;
	/* The code between two taken branches holds no jump, unless records were lost. */
	for (const struct block *block = first; block < last; block++)
		if (!falls_through(block->transfer))
			return;
	if (start_of(flow, first) == branch->to + shift)
		land(flow, first, branch->from == NONE ? NONE : branch->from + shift,
		     branch->count);
	for (const struct block *block = first; block < last; block++)
		arrive(block + 1, block, branch->count);
}

/* Any sampled address of the function tells how the DSO's addresses differ from the file's. */
static void count_in_function(const struct branches *branches, const struct flow *flow,
			      const struct addr *addr)
{
	uint64_t shift = addr->loc->vaddr - addr->address, start = flow->code.at[0]->vaddr - shift,
		 end = (*vec_last(&flow->code))->vaddr - shift;

	for (size_t i = vec_count_leading(at, branches, compare_target(*at, addr->dso, start) < 0);
	     i < branches->len && compare_target(branches->at[i], addr->dso, end) <= 0; i++)
		follow(flow, branches->at[i], shift);
}

static void count_all(const struct profile *profile, const struct flow *flows)
{
	bool *counted = allocate(profile->funcs.len, sizeof(*counted));
	struct branches branches = { 0 };

	/*
	 * Without `until`, a branch would show the jumps into a loop, but not the code that falls
	 * into it.
	 */
	vec_each_ptr(branch, &profile->branches)
		if (branch->until != NONE)
			vec_add(&branches, branch);
	vec_rank_ptr(branch, &branches, branch->dso->key.index, branch->to);
	vec_each_ptr(addr, &profile->addrs) {
		uint32_t func = loc_outermost(addr->loc)->func->key.index;

		if (counted[func] || !flows[func].loops.len || addr->loc->vaddr == NONE)
			continue;
		counted[func] = true;
		count_in_function(&branches, &flows[func], addr);
	}
}

void iterations_count(const struct profile *profile, struct flow *flows)
{
	if (profile->branches.len && keeps_whole_recording(profile))
		count_all(profile, flows);
	for (size_t i = 0; i < profile->funcs.len; i++)
		vec_each_ptr(loop, &flows[i].loops)
			if (loop->row.entries < FEWEST_ENTRIES)
				loop->row.entries = loop->row.iterations = NONE;
}
