#include "flow.h"

#include "common/base/group.h"

enum { LONGEST_INSTRUCTION = 15 };

NAMED_VEC(blocks, struct block *);

static size_t index_at(const struct flow *flow, uint64_t vaddr)
{
	size_t index = vec_count_leading(insn, &flow->code, (*insn)->vaddr < vaddr);

	return index < flow->code.len && flow->code.at[index]->vaddr == vaddr ? index : NOT_FOUND;
}

struct block *flow_block_at(const struct flow *flow, uint64_t vaddr)
{
	size_t count =
		vec_count_leading(next, &flow->blocks, flow->code.at[next->first]->vaddr <= vaddr);
	struct block *block = count ? &flow->blocks.at[count - 1] : NULL;

	return block && vaddr < block_last(flow, block)->vaddr + LONGEST_INSTRUCTION ? block : NULL;
}

/* A function's cold part lies elsewhere. */
static bool ends_piece(const struct flow *flow, size_t index)
{
	return index + 1 == flow->code.len ||
	       flow->code.at[index + 1]->vaddr - flow->code.at[index]->vaddr > LONGEST_INSTRUCTION;
}

/* Padding that nothing runs is in no block. */
static void cut_blocks(struct flow *flow)
{
	bool *is_target = allocate(flow->code.len, sizeof(*is_target));
	enum transfer before = STOPS;

	vec_each_ptr(insn, &flow->code) {
		size_t target = insn->target == NONE ? NOT_FOUND : index_at(flow, insn->target);

		if (target != NOT_FOUND)
			is_target[target] = true;
	}
	for (uint32_t i = 0; i < flow->code.len; i++) {
		if (!falls_through(before) && !is_target[i] &&
		    opcode_is_padding(opcode_of(flow->code.at[i]->text)))
			continue;
		if (before != GOES_ON || is_target[i])
			vec_add(&flow->blocks, (struct block){ i });
		before = decode_transfer(flow->machine, flow->code.at[i]);
		if (before == GOES_ON && ends_piece(flow, i))
			before = STOPS;
		vec_last(&flow->blocks)->end = i + 1;
		vec_last(&flow->blocks)->transfer = before;
	}
	dispose(is_target);
}

static void link_blocks(struct block *from, struct block *to)
{
	vec_add(&from->next, to);
	vec_add(&to->previous, from);
}

static struct block *block_starting(const struct flow *flow, uint64_t vaddr)
{
	struct block *block = flow_block_at(flow, vaddr);

	return block && flow->code.at[block->first]->vaddr == vaddr ? block : NULL;
}

static void link_direct(struct flow *flow)
{
	vec_each(block, &flow->blocks) {
		struct block *target =
			block->transfer == BRANCHES || block->transfer == JUMPS
				? block_starting(flow, block_last(flow, block)->target)
				: NULL;

		if (falls_through(block->transfer) && !ends_piece(flow, block->end - 1))
			link_blocks(block, block + 1);
		if (target)
			link_blocks(block, target);
	}
}

/* Numbers what the root reaches and no earlier root did, and appends it to `ordered`. */
static void number_from(struct block *root, struct blocks *ordered)
{
	struct blocks path = { 0 }, finished = { 0 };

	root->root = root;
	vec_add(&path, root);
	while (path.len) {
		struct block *block = *vec_last(&path), *next;

		if (block->visited == block->next.len) {
			vec_add(&finished, path.at[--path.len]);
			continue;
		}
		next = block->next.at[block->visited++];
		if (!next->root) {
			next->root = root;
			vec_add(&path, next);
		}
	}
	while (finished.len) {
		vec_add(ordered, finished.at[--finished.len]);
		(*vec_last(ordered))->order = (uint32_t)ordered->len;
	}
	vec_release(&path);
	vec_release(&finished);
}

/* From the entry, then from blocks that nothing leads to, then from cycles that nothing leads to.
 */
static void number_all(struct flow *flow, struct blocks *ordered)
{
	struct block *entry = block_starting(flow, flow->code.at[0]->func->entry);

	ordered->len = 0;
	vec_each(block, &flow->blocks) {
		block->root = NULL;
		block->visited = 0;
	}
	number_from(entry ? entry : flow->blocks.at, ordered);
	for (int any = 0; any <= 1; any++)
		vec_each(block, &flow->blocks)
			if (!block->root && (any || !block->previous.len))
				number_from(block, ordered);
}

/* The line in the compiled function itself, or NONE. */
static uint64_t outermost_line(const struct insn *insn)
{
	uint64_t line = insn->line;

	for (const struct site *site = insn->site; site; site = site->outer)
		line = site->line;
	return line;
}

static uint64_t last_line(const struct flow *flow, const struct block *block)
{
	return outermost_line(block_last(flow, block));
}

/* True if `a` stands below `b` in the source, or `b` is NULL. */
static bool is_below(const struct flow *flow, const struct block *a, const struct block *b)
{
	if (b && last_line(flow, a) != last_line(flow, b))
		return last_line(flow, a) > last_line(flow, b);
	return !b || a->order > b->order;
}

/* The last jump above the block in the source, or NULL. `jumps` are in order of line. */
static struct block *jump_above(const struct flow *flow, const struct blocks *jumps,
				const struct block *root)
{
	size_t count =
		vec_count_leading(jump, jumps, last_line(flow, *jump) <= last_line(flow, root));

	while (count && jumps->at[count - 1]->root == root)
		count--;
	return count ? jumps->at[count - 1] : NULL;
}

/*
 * Gives each root the jump of its switch: the last one above it in the source that the root does
 * not lead to itself, or else the first. A root without a line chooses among those at lower
 * addresses.
 */
static void choose_jumps(const struct flow *flow, struct blocks *jumps)
{
	/* Of the jumps passed so far: the last in the source, and the last that has another root.
	 */
	struct block *first = jumps->at[0], *last = NULL, *other = NULL;

	vec_rank_ptr(jump, jumps, last_line(flow, jump));
	vec_each(block, &flow->blocks) {
		if (block->root == block) {
			struct block *jump = last_line(flow, block) != NONE
						     ? jump_above(flow, jumps, block)
					     : last && last->root == block ? other
									   : last;

			block->jump = jump ? jump : first;
		}
		if (block->transfer != JUMPS_INDIRECTLY)
			continue;
		if (is_below(flow, block, last)) {
			other = last && last->root != block->root ? last : other;
			last = block;
		} else if (block->root != last->root && is_below(flow, block, other)) {
			other = block;
		}
	}
}

static struct block *common_dominator(struct block *a, struct block *b)
{
	while (a != b) {
		if (a->order > b->order)
			a = a->dominator;
		else
			b = b->dominator;
	}
	return a;
}

/* Edges from another root, such as an exception's handler, do not count. */
static void find_dominators(const struct blocks *ordered)
{
	for (bool changed = true; changed;) {
		changed = false;
		vec_each_ptr(block, ordered) {
			struct block *found = block == block->root ? block : NULL;

			/* Last first: many exits to one label then climb the tree only once. */
			for (size_t i = block->previous.len; i--;) {
				struct block *from = block->previous.at[i];

				if (from->root == block->root && from->dominator)
					found = found ? common_dominator(from, found) : from;
			}
			changed |= found != block->dominator;
			block->dominator = found;
		}
	}
}

/* Numbers the tree of dominators, so that `dominates` need not climb it. */
static void number_tree(const struct blocks *ordered)
{
	vec_each_ptr(block, ordered)
		block->tree_size = 1;
	/* A block comes after its dominator. At first `tree_first` counts from that one's. */
	for (size_t i = ordered->len; i--;) {
		struct block *block = ordered->at[i];

		if (block != block->root) {
			block->tree_first = block->dominator->tree_size;
			block->dominator->tree_size += block->tree_size;
		}
	}
	vec_each_ptr(block, ordered)
		block->tree_first = block == block->root
					    ? block->order
					    : block->tree_first + block->dominator->tree_first;
}

static bool dominates(const struct block *header, const struct block *block)
{
	return block->tree_first >= header->tree_first &&
	       block->tree_first - header->tree_first < header->tree_size;
}

/* Claims a block, or the whole loop that it is in. Returns the block to go back from, or NULL. */
static struct block *claim(struct natural_loop *loop, struct block *block)
{
	struct natural_loop *inner = block->loop;

	if (!inner) {
		block->loop = loop;
		return block;
	}
	while (inner->outer)
		inner = inner->outer;
	if (inner == loop)
		return NULL;
	inner->outer = loop;
	return inner->header;
}

/* A header's loop is all that leads back to it without passing it. Inner headers must come first.
 */
static void find_loop(struct flow *flow, struct block *header)
{
	struct blocks work = { 0 };

	vec_each_ptr(from, &header->previous)
		if (dominates(header, from))
			vec_add(&work, from);
	if (!work.len)
		return;
	header->loop = allocate(1, sizeof(*header->loop));
	header->loop->header = header;
	vec_add(&flow->loops, header->loop);
	while (work.len) {
		const struct block *block = claim(header->loop, work.at[--work.len]);

		if (block)
			vec_each_ptr(from, &block->previous)
				if (from->root == header->root)
					vec_add(&work, from);
	}
	vec_release(&work);
}

static void forget_loops(struct flow *flow)
{
	vec_each_ptr(loop, &flow->loops)
		dispose(loop);
	flow->loops.len = 0;
	vec_each(block, &flow->blocks) {
		block->loop = NULL;
		block->dominator = NULL;
	}
}

static void find_loops(struct flow *flow, struct blocks *ordered)
{
	forget_loops(flow);
	number_all(flow, ordered);
	find_dominators(ordered);
	number_tree(ordered);
	for (size_t i = ordered->len; i--;)
		find_loop(flow, ordered->at[i]);
}

/*
 * True if code that leads to `block` must be an exception's handler, and no case of the switch at
 * `jump`: a handler can go back into the middle of a loop, which a switch outside that loop cannot.
 */
static bool only_handler_reaches(const struct block *block, const struct block *jump)
{
	for (const struct natural_loop *loop = block->loop; loop; loop = loop->outer)
		if (block->root == jump->root && loop->header != block &&
		    !dominates(loop->header, jump))
			return true;
	return block->root->is_handler;
}

/*
 * Jump tables are not in the stream, so code that nothing else reaches is taken for a switch's
 * case. False if there is no indirect jump.
 */
static bool link_cases(const struct flow *flow, const struct blocks *ordered)
{
	struct blocks jumps = { 0 };

	vec_each_ptr(block, ordered)
		if (block->transfer == JUMPS_INDIRECTLY)
			vec_add(&jumps, block);
	if (!jumps.len)
		return false;
	choose_jumps(flow, &jumps);
	vec_each_ptr(block, ordered)
		vec_each_ptr(next, &block->next)
			if (next->root != block->root &&
			    only_handler_reaches(next, block->root->jump))
				block->root->is_handler = true;
	vec_each_ptr(block, ordered)
		if (block->root == block && block != ordered->at[0] && !block->is_handler)
			link_blocks(block->jump, block);
	vec_release(&jumps);
	return true;
}

void flow_analyze(struct flow *flow)
{
	struct blocks ordered = { 0 };

	cut_blocks(flow);
	if (!flow->blocks.len)
		return;
	link_direct(flow);
	find_loops(flow, &ordered);
	if (link_cases(flow, &ordered))
		find_loops(flow, &ordered);
	vec_each(block, &flow->blocks)
		for (struct natural_loop *loop = block->loop; loop; loop = loop->outer)
			vec_add(&loop->blocks, block);
	vec_release(&ordered);
}

bool loop_holds(const struct natural_loop *loop, const struct block *block)
{
	const struct natural_loop *inner = block->loop;

	while (inner && inner != loop)
		inner = inner->outer;
	return inner != NULL;
}
