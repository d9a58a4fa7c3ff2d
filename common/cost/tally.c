/*
 * Self and inlined costs depend only on a stack's leaf. Totals come from one walk over the stack
 * tree: all the samples below a node count for each of its subjects that no node above it has.
 * Where the profile has arcs in place of stacks, its call graph then adds the calls.
 */
#include "common/cost/tally.h"

#include "common/cost/graph_totals.h"

struct branch {
	struct amount amount;               /* of the stacks through this node */
	uint32_t first_child, next_sibling; /* indexes + 1, of those that have any */
};

struct passage {
	struct amount total;
	uint32_t depth; /* how often the path to the current node holds the subject */
};

struct walk {
	struct tally *tally;
	struct branch *branches;      /* by node index + 1; the first stands above all roots */
	VEC(struct passage) passages; /* by subject */
	VEC(uint32_t) calls;          /* along that path */
};

/* For each subject, on how many addresses' lists it stands. The caller frees them. */
static uint32_t *count_uses(const struct subjects *subjects)
{
	uint32_t *uses = allocate(subjects->all.len, sizeof(*uses));

	vec_each(subject, &subjects->lists)
		uses[*subject]++;
	return uses;
}

/* The subjects that only one address has all get the same total, so one is walked for all. */
static void choose_walked(struct tally *tally)
{
	const struct subjects *subjects = &tally->subjects;
	uint32_t *uses = count_uses(subjects);

	tally->walked_from = allocate(subjects->of_addr.len + 1, sizeof(*tally->walked_from));
	for (uint32_t i = 0; i < subjects->all.len; i++)
		vec_add(&tally->stand_ins, i);
	vec_each(of, &subjects->of_addr) {
		uint32_t stand_in = NO_INDEX;

		for (uint32_t i = 0; i < of->count; i++) {
			uint32_t subject = subjects->lists.at[of->first + i];

			if (uses[subject] == 1)
				tally->stand_ins.at[subject] = stand_in =
					stand_in == NO_INDEX ? subject : stand_in;
			if (tally->stand_ins.at[subject] == subject)
				vec_add(&tally->walked, subject);
		}
		tally->walked_from[of - subjects->of_addr.at + 1] = (uint32_t)tally->walked.len;
	}
	dispose(uses);
}

void tally_open(struct tally *tally, const struct profile *profile)
{
	*tally = (struct tally){ profile };
	subjects_list(&tally->subjects, profile);
	choose_walked(tally);
}

/* The subject for the call that reached a node, or NO_INDEX. */
static uint32_t call_into(struct tally *tally, const struct stack_node *node)
{
	const struct stack_node *caller = stack_tree_node(&tally->profile->tree, node->parent);
	uint32_t call =
		caller ? subjects_call(&tally->subjects, caller->addr, node->addr) : NO_INDEX;

	if (tally->sums.len < tally->subjects.all.len)
		vec_extend(&tally->sums, tally->subjects.all.len);
	return call;
}

static uint32_t innermost_own_line(const struct tally *tally, uint32_t leaf)
{
	const struct stack_node *nodes = tally->profile->tree.nodes.at;

	for (uint32_t at = leaf; at != NO_INDEX;
	     at = nodes[tally->profile->library_entries[at]].parent)
		if (tally->subjects.of_addr.at[nodes[at].addr].own_line != NO_INDEX)
			return tally->subjects.of_addr.at[nodes[at].addr].own_line;
	return tally->subjects.no_own_line;
}

/* What depends on the leaf's callers too: its own line, and the call that reached it. */
static void count_leaf_node(struct tally *tally, uint32_t leaf, struct amount amount)
{
	const struct stack_node *node = &tally->profile->tree.nodes.at[leaf];
	const struct address_subjects *of = &tally->subjects.of_addr.at[node->addr];
	uint32_t call = call_into(tally, node);

	amount_add(&tally->sums.at[innermost_own_line(tally, leaf)].self, amount);
	/* A call stands where its callee does. */
	if (call != NO_INDEX)
		amount_add(of->inner == of->outer ? &tally->sums.at[call].self
						  : &tally->sums.at[call].inlined,
			   amount);
}

static void count_leaf_address(struct tally *tally, uint32_t addr, struct amount amount)
{
	const struct subjects *subjects = &tally->subjects;
	const struct address_subjects *of =
		subjects->of_addr.at[addr].inner ? &subjects->of_addr.at[addr] : &subjects->other;

	for (uint32_t i = 0; i < of->count; i++) {
		uint32_t subject = subjects->lists.at[of->first + i];

		if (subject != of->own_line)
			sum_count_leaf(&tally->sums.at[subject], addr + 1,
				       i < of->self_count ? AT_SELF : AT_INLINED, amount);
	}
}

static void count_leaves(struct walk *walk, const struct zoom *zoom)
{
	const struct profile *profile = walk->tally->profile;
	struct amount *by_addr = allocate(profile->addrs.len, sizeof(*by_addr));

	vec_each(weight, &profile->weights) {
		uint32_t leaf = weight->stack->leaf;

		if (!zoom_counts(zoom, weight, walk->tally->event))
			continue;
		amount_add(&walk->branches[leaf + 1].amount, weight->amount);
		amount_add(&by_addr[profile->tree.nodes.at[leaf].addr], weight->amount);
		count_leaf_node(walk->tally, leaf, weight->amount);
	}
	for (uint32_t addr = 0; addr < profile->addrs.len; addr++)
		if (amount_any(by_addr[addr]))
			count_leaf_address(walk->tally, addr, by_addr[addr]);
	dispose(by_addr);
}

/* Children come after their parents, so one pass backwards sums them and links them. */
static void link_branches(struct branch *branches, const struct stack_tree *tree)
{
	for (uint32_t at = (uint32_t)tree->nodes.len; at; at--) {
		struct branch *parent = &branches[tree->nodes.at[at - 1].parent + 1];

		if (!amount_any(branches[at].amount))
			continue;
		amount_add(&parent->amount, branches[at].amount);
		branches[at].next_sibling = parent->first_child;
		parent->first_child = at;
	}
}

static inline void enter_subject(struct walk *walk, uint32_t subject, struct amount amount)
{
	struct passage *passage = &walk->passages.at[subject];

	if (!passage->depth++)
		amount_add(&passage->total, amount);
}

static void enter(struct walk *walk, const struct stack_node *node, struct amount amount)
{
	const struct tally *tally = walk->tally;
	uint32_t call = call_into(walk->tally, node);

	if (walk->passages.len < tally->subjects.all.len)
		vec_extend(&walk->passages, tally->subjects.all.len);
	vec_add(&walk->calls, call);
	if (call != NO_INDEX)
		enter_subject(walk, call, amount);
	for (uint32_t i = tally->walked_from[node->addr]; i < tally->walked_from[node->addr + 1];
	     i++)
		enter_subject(walk, tally->walked.at[i], amount);
}

static void leave(struct walk *walk, const struct stack_node *node)
{
	const struct tally *tally = walk->tally;
	uint32_t call = walk->calls.at[--walk->calls.len];

	if (call != NO_INDEX)
		walk->passages.at[call].depth--;
	for (uint32_t i = tally->walked_from[node->addr]; i < tally->walked_from[node->addr + 1];
	     i++)
		walk->passages.at[tally->walked.at[i]].depth--;
}

static void count_totals(struct walk *walk)
{
	const struct stack_node *nodes = walk->tally->profile->tree.nodes.at;

	for (uint32_t at = walk->branches[0].first_child; at;) {
		uint32_t next = walk->branches[at].first_child;

		enter(walk, &nodes[at - 1], walk->branches[at].amount);
		for (; at && !next; at = nodes[at - 1].parent + 1) {
			leave(walk, &nodes[at - 1]);
			next = walk->branches[at].next_sibling;
		}
		at = next;
	}
}

static void charge_own_lines(struct tally *tally, const struct call_graph *graph)
{
	const struct subjects *subjects = &tally->subjects;

	for (size_t i = 0; i < tally->sums.len; i++)
		if (subjects->all.at[i].kind == ROW_BYOWN)
			tally->sums.at[i].self = counted(0);
	tally->charges = charges_deal(graph, tally->profile);
	vec_each(charge, &tally->charges) {
		uint32_t line = subjects->of_addr.at[charge->addr->key.index].own_line;

		amount_add(&tally->sums.at[line == NO_INDEX ? subjects->no_own_line : line].self,
			   charge->amount);
	}
}

static void add_calls(struct tally *tally, const struct call_graph *graph)
{
	uint64_t *totals = graph_totals(graph, &tally->subjects);

	vec_extend(&tally->sums, tally->subjects.all.len);
	charge_own_lines(tally, graph);
	for (size_t i = 0; i < tally->sums.len; i++) {
		struct sum *sum = &tally->sums.at[i];

		sum->total = counted(MAX(totals[i], sum->self.period + sum->inlined.period));
	}
	dispose(totals);
}

static void sum_stacks(struct tally *tally, const struct zoom *zoom)
{
	const struct stack_tree *tree = &tally->profile->tree;
	struct walk walk = { tally, allocate(tree->nodes.len + 1, sizeof(struct branch)) };

	tally->sums.len = 0;
	vec_extend(&tally->sums, tally->subjects.all.len);
	count_leaves(&walk, zoom);
	link_branches(walk.branches, tree);
	count_totals(&walk);
	vec_extend(&walk.passages, tally->sums.len);
	for (size_t i = 0; i < tally->sums.len; i++) {
		/* [other] and "no own line" are on no node. */
		if (!tally->subjects.all.at[i].loc)
			tally->sums.at[i].total = tally->sums.at[i].self;
		else
			tally->sums.at[i].total =
				walk.passages
					.at[i < tally->stand_ins.len ? tally->stand_ins.at[i] : i]
					.total;
	}
	dispose(walk.branches);
	vec_release(&walk.passages);
	vec_release(&walk.calls);
}

void tally_sum(struct tally *tally, const struct zoom *zoom, const struct event *event)
{
	struct call_graph graph = call_graph_make(tally->profile, event);

	tally->event = event;
	vec_release(&tally->charges);
	sum_stacks(tally, zoom);
	if (graph.whole)
		add_calls(tally, &graph);
	call_graph_release(&graph);
}

void tally_release(struct tally *tally)
{
	vec_release(&tally->charges);
	subjects_release(&tally->subjects);
	vec_release(&tally->sums);
	vec_release(&tally->walked);
	vec_release(&tally->stand_ins);
	dispose(tally->walked_from);
}
