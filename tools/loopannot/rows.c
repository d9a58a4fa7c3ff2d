#include "rows.h"

#include "makeup.h"
#include "sums.h"

/* The loops that the compiler made of one source loop. */
struct group {
	uint64_t header, count, widest, narrowest;
	bool has_cost;
};

static uint64_t header_address(const struct flow *flow, const struct natural_loop *loop)
{
	return loop ? flow->code.at[loop->header->first]->vaddr : NONE;
}

static bool has_cost(const struct profile *profile, const struct natural_loop *loop)
{
	for (size_t i = 0; loop->sums && i < profile->events.len; i++)
		if (amount_any(loop->sums[i].total))
			return true;
	return false;
}

static bool keeps_frame_pointer(const struct flow *flow)
{
	const struct block *entry = flow_block_at(flow, flow->code.at[0]->func->entry);

	/* The prologue may follow an early return. */
	for (size_t i = entry ? entry->first : 0; i < flow->code.len; i++)
		if (strstr(flow->code.at[i]->text, "sp") &&
		    decode_sets_frame_pointer(flow->code.at[i]))
			return true;
	return false;
}

static void describe(const struct flow *flow, struct natural_loop *loop, bool has_frame_pointer)
{
	struct loop *row = &loop->row;
	struct makeup makeup = { 0 };
	bool known = flow->machine != MACHINE_OTHER;

	vec_each_ptr(block, &loop->blocks) {
		row->instructions += block->end - block->first;
		for (uint32_t i = block->first; known && block->loop == loop && i < block->end; i++)
			makeup_add(&makeup, flow->machine, has_frame_pointer, flow->code.at[i]);
	}
	known &= !makeup.undecoded;
	for (const struct natural_loop *around = loop; around; around = around->outer)
		row->depth++;
	row->function = flow->code.at[0]->function;
	row->func = flow->code.at[0]->func;
	row->header = header_address(flow, loop);
	row->outer = header_address(flow, loop->outer);
	row->vector_bits = known ? makeup_vector_bits(&makeup) : NONE;
	row->vectors = makeup.vectors;
	row->divisions = known ? makeup.divisions : NONE;
	row->square_roots = known ? makeup.square_roots : NONE;
	row->calls = known ? makeup.calls : NONE;
	row->atomics = known ? makeup.atomics : NONE;
	row->spills = known ? makeup.spills : NONE;
	/* Only without inner loops and calls can the registers be followed. */
	row->sums = known && makeup.all == row->instructions && !makeup.calls
			    ? sums_carried(flow, loop)
			    : NONE;
}

/* What the loops of one group have in common. A loop without lines is a group by itself. */
#define SOURCE_LOOP_KEY(loop)                                                                      \
	KEY((loop)->frame, (loop)->row.file, (loop)->row.inlined_from,                             \
	    (loop)->row.file ? (loop)->row.first : (loop)->row.header, (loop)->row.depth)

static enum loop_part part_of(const struct group *group, const struct loop *row)
{
	if (group->count == 1)
		return PART_WHOLE;
	if (group->widest == group->narrowest)
		return PART_COPY;
	return row->vector_bits == group->widest ? PART_VECTOR : PART_REMAINDER;
}

/* A vector body that never ran is shown too: it explains a hot remainder. */
static void group_loops(const struct profile *profile, const struct flow *flow)
{
	GROUPS(struct group) groups = { 0 };

	vec_each_ptr(loop, &flow->loops) {
		struct group *group =
			group_of(&groups, SOURCE_LOOP_KEY(loop), .header = NONE, .narrowest = NONE);

		group->count++;
		group->header = MIN(group->header, loop->row.header);
		group->widest = MAX(group->widest, loop->row.vector_bits);
		group->narrowest = MIN(group->narrowest, loop->row.vector_bits);
		group->has_cost |= has_cost(profile, loop);
	}
	vec_each_ptr(loop, &flow->loops) {
		const struct group *group = group_find(&groups, SOURCE_LOOP_KEY(loop));

		loop->row.group = group->header;
		loop->row.part = part_of(group, &loop->row);
		loop->shown |= group->has_cost;
		if (loop->outer)
			loop->outer->shown |= loop->shown;
	}
	groups_release(&groups);
}

static void write_loop(const struct profile *profile, struct natural_loop *loop, struct out *out)
{
	vec_each_ptr(total, &profile->totals) {
		loop->row.cost =
			loop->sums ? sum_cost(&loop->sums[total->event->key.index], total->event)
				   : (struct cost){ total->event };
		row_write(out, ROW_LOOP, &loop->row);
	}
}

/* A nested loop that has no row counts as part of the one around it. */
static const struct natural_loop *shown_loop(const struct block *block)
{
	const struct natural_loop *loop = block->loop;

	while (loop && !loop->shown)
		loop = loop->outer;
	return loop;
}

static void write_spans(const struct flow *flow, struct out *out)
{
	const struct block *start = flow->blocks.at;

	vec_each(block, &flow->blocks) {
		const struct natural_loop *loop = shown_loop(block);

		if (block != vec_last(&flow->blocks) && shown_loop(block + 1) == loop &&
		    block[1].first == block->end &&
		    flow_block_at(flow, flow->code.at[block->end]->vaddr - 1) == block)
			continue;
		if (loop)
			row_write(out, ROW_SPAN,
				  &(struct loop_span){ loop->row.func, loop->row.header,
						       flow->code.at[start->first]->vaddr,
						       block_last(flow, block)->vaddr });
		start = block + 1;
	}
}

static void write_hidden(const struct flow *flow, struct out *out)
{
	vec_each(block, &flow->blocks) {
		const struct insn *jump = block_last(flow, block);

		if (block->transfer == JUMPS_INDIRECTLY)
			row_write(out, ROW_HIDDEN,
				  &(struct hidden){ jump->function, jump->vaddr, jump->file,
						    jump->line, jump->func });
	}
}

void loops_write(const struct placer *placer, struct flow *flow, struct out *out)
{
	bool has_frame_pointer;

	write_hidden(flow, out);
	if (!vec_any_ptr(loop, &flow->loops, has_cost(placer->profile, loop)))
		return;
	has_frame_pointer = keeps_frame_pointer(flow);
	vec_each_ptr(loop, &flow->loops) {
		describe(flow, loop, has_frame_pointer);
		place_loop(placer, flow, loop);
	}
	group_loops(placer->profile, flow);
	for (size_t i = flow->loops.len; i--;)
		if (flow->loops.at[i]->shown)
			write_loop(placer->profile, flow->loops.at[i], out);
	write_spans(flow, out);
}
