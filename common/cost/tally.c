/*
 * Self and inlined costs depend only on a stack's leaf. Totals come from one walk over the stack
 * tree: all the samples below a node count for each of its subjects that no node above it has.
 * Where the profile has arcs in place of stacks, its call graph then adds the calls.
 */
#include "common/cost/tally.h"

#include "common/cost/graph_totals.h"

/* One for each node, so it is kept small. Links are indexes + 1, among the event's stacks. */
struct branch {
	struct amount amount; /* of the stacks through this node */
	union {
		uint32_t first_child; /* until the walk enters it */
		uint32_t call;        /* from then on: the subject for the call that reached it */
	};
	uint32_t next_sibling; /* the last has its own index; 0 if it is not linked */
};

/* For each subject, on how many addresses' lists it stands. The caller frees them. */
static uint32_t *count_uses(const struct subjects *subjects)
{
	uint32_t *uses = allocate(subjects->all.len, sizeof(*uses));

	vec_each(subject, &subjects->lists)
		uses[*subject]++;
	return uses;
}

/* Subjects that occur at just one address share its total, so the walk counts only the first. */
static void choose_walked(struct tally *tally)
{
	const struct subjects *subjects = &tally->subjects;
	uint32_t *uses = count_uses(subjects);

	tally->walked_from = allocate(subjects->of_addr.len + 1, sizeof(*tally->walked_from));
	tally->next_alike = allocate(subjects->all.len, sizeof(*tally->next_alike));
	vec_each(of, &subjects->of_addr) {
		uint32_t last_alike = NO_INDEX;

		for (uint32_t i = 0; i < of->count; i++) {
			uint32_t subject = subjects->lists.at[of->first + i];

			if (uses[subject] == 1 && last_alike != NO_INDEX)
				tally->next_alike[last_alike] = subject + 1;
			else
				vec_add(&tally->walked, subject);
			if (uses[subject] == 1)
				last_alike = subject;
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
	tally->branches = allocate(profile->tree.nodes.len + 1, sizeof(*tally->branches));
	tally->at_leaf = allocate(profile->addrs.len, sizeof(*tally->at_leaf));
}

static void make_room(struct tally *tally)
{
	vec_extend(&tally->sums, tally->subjects.all.len);
	vec_extend(&tally->depths, tally->subjects.all.len);
}

/* The subject for the call that reached a node, or NO_INDEX. */
static uint32_t call_into(struct tally *tally, const struct stack_node *node)
{
	const struct stack_node *caller = stack_tree_node(&tally->profile->tree, node->parent);
	uint32_t call =
		caller ? subjects_call(&tally->subjects, caller->addr, node->addr) : NO_INDEX;

	if (tally->sums.len < tally->subjects.all.len)
		make_room(tally);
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
	/* A call's cost is self if the sample is in the callee itself, not in code inlined there.
	 */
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

/* Makes the node, and those of its callers that are new, a part of the tree that is walked. */
static void link_branch(struct tally *tally, uint32_t node)
{
	for (uint32_t at = node + 1; at && !tally->branches[at].next_sibling;) {
		uint32_t parent = tally->profile->tree.nodes.at[at - 1].parent + 1,
			 sibling = tally->branches[parent].first_child;

		tally->branches[at].next_sibling = sibling ? sibling : at;
		tally->branches[parent].first_child = at;
		at = parent;
	}
}

static void count_leaves(struct tally *tally, const struct zoom *zoom)
{
	VEC(uint32_t) sampled = { 0 }; /* addresses */

	weight_each(weight, tally->profile, tally->event) {
		uint32_t leaf = weight->stack->leaf,
			 addr = tally->profile->tree.nodes.at[leaf].addr;

		if (!zoom_counts(zoom, weight, tally->event))
			continue;
		if (!amount_any(tally->at_leaf[addr]))
			vec_add(&sampled, addr);
		amount_add(&tally->at_leaf[addr], weight->amount);
		amount_add(&tally->branches[leaf + 1].amount, weight->amount);
		link_branch(tally, leaf);
		count_leaf_node(tally, leaf, weight->amount);
	}
	vec_each(addr, &sampled) {
		count_leaf_address(tally, *addr, tally->at_leaf[*addr]);
		tally->at_leaf[*addr] = (struct amount){ 0 };
	}
	vec_release(&sampled);
}

static void add_total(struct tally *tally, uint32_t subject, struct amount amount)
{
	if (!amount_any(tally->sums.at[subject].total))
		vec_add(&tally->costly, subject);
	amount_add(&tally->sums.at[subject].total, amount);
}

static void enter(struct tally *tally, const struct stack_node *node, struct branch *branch)
{
	branch->call = call_into(tally, node);
	if (branch->call != NO_INDEX)
		tally->depths.at[branch->call]++;
	for (uint32_t i = tally->walked_from[node->addr]; i < tally->walked_from[node->addr + 1];
	     i++)
		tally->depths.at[tally->walked.at[i]]++;
}

/* By now the branch has the samples of all the nodes below it. */
static void leave(struct tally *tally, const struct stack_node *node, struct branch *branch)
{
	if (branch->call != NO_INDEX && !--tally->depths.at[branch->call])
		add_total(tally, branch->call, branch->amount);
	for (uint32_t i = tally->walked_from[node->addr]; i < tally->walked_from[node->addr + 1];
	     i++)
		if (!--tally->depths.at[tally->walked.at[i]])
			add_total(tally, tally->walked.at[i], branch->amount);
	amount_add(&tally->branches[node->parent + 1].amount, branch->amount);
	*branch = (struct branch){ 0 };
}

static void count_totals(struct tally *tally)
{
	const struct stack_node *nodes = tally->profile->tree.nodes.at;
	struct branch *branches = tally->branches;

	for (uint32_t at = branches[0].first_child; at;) {
		uint32_t next = branches[at].first_child;

		enter(tally, &nodes[at - 1], &branches[at]);
		for (; at && !next; at = nodes[at - 1].parent + 1) {
			next = branches[at].next_sibling == at ? 0 : branches[at].next_sibling;
			leave(tally, &nodes[at - 1], &branches[at]);
		}
		at = next;
	}
	branches[0] = (struct branch){ 0 };
}

/* The walk meets neither the subjects that are like another, nor [other] and "no own line". */
static void count_unwalked(struct tally *tally)
{
	const struct subjects *subjects = &tally->subjects;

	for (size_t i = 0; i < tally->costly.len; i++) {
		uint32_t subject = tally->costly.at[i];

		/* Calls are added as the walk meets them, after the subjects that are listed. */
		if (subject < subjects->no_own_line && tally->next_alike[subject])
			add_total(tally, tally->next_alike[subject] - 1,
				  tally->sums.at[subject].total);
	}
	for (uint32_t i = 0; i < subjects->other.count; i++) {
		uint32_t other = subjects->lists.at[subjects->other.first + i];

		add_total(tally, other, tally->sums.at[other].self);
	}
	add_total(tally, subjects->no_own_line, tally->sums.at[subjects->no_own_line].self);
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

	make_room(tally);
	charge_own_lines(tally, graph);
	for (uint32_t i = 0; i < tally->sums.len; i++) {
		struct sum *sum = &tally->sums.at[i];

		sum->total = counted(MAX(totals[i], sum->self.period + sum->inlined.period));
	}
	dispose(totals);
}

static void list_all(struct tally *tally)
{
	tally->costly.len = 0;
	for (uint32_t i = 0; i < tally->sums.len; i++)
		vec_add(&tally->costly, i);
}

void tally_sum(struct tally *tally, const struct zoom *zoom, const struct event *event)
{
	struct call_graph graph = call_graph_make(tally->profile, event);

	tally->event = event;
	vec_release(&tally->charges);
	make_room(tally);
	vec_each(subject, &tally->costly)
		tally->sums.at[*subject] = (struct sum){ 0 };
	tally->costly.len = 0;
	count_leaves(tally, zoom);
	count_totals(tally);
	count_unwalked(tally);
	if (graph.whole)
		add_calls(tally, &graph);
	/* Where many subjects have a cost, it is faster to read them all, in order. */
	if (graph.whole || tally->costly.len > tally->sums.len / 4)
		list_all(tally);
	call_graph_release(&graph);
}

void tally_trim(struct tally *tally)
{
	dispose(tally->branches);
	tally->branches = NULL;
}
