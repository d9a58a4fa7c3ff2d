#include "common/cost/charges.h"

/* Of a group of nodes that reach each other without passing an own line. */
struct account {
	bool is_below_own;   /* an own line reaches it, so it hands its cost up to its callers */
	uint64_t to_hand_up; /* what is left of the cost in and below it that has no own line */
	uint64_t spent;      /* all the cost in and below it */
	uint64_t called;     /* of the calls into it that have yet to take their share */
};

struct dealer {
	const struct call_graph *graph;
	bool *is_own; /* by link */
	struct graph_groups groups;
	struct account *accounts; /* by group */
	struct charges charges;
};

static bool has_own_line(const struct profile *profile, const struct addr *addr)
{
	for (const struct loc *frame = profile_innermost(profile, addr); frame;
	     frame = frame->outer)
		if (frame->own)
			return true;
	return false;
}

static struct account *account_of(const struct dealer *dealer, uint32_t node)
{
	return node == NO_INDEX ? NULL : &dealer->accounts[dealer->groups.of_node[node]];
}

/* Goes through a node's links, but for those that stay within its account. */
static void each_link(struct dealer *dealer, uint32_t node,
		      void (*visit)(struct dealer *dealer, const struct graph_link *link,
				    bool is_own))
{
	const struct graph_node *from = &dealer->graph->nodes.at[node];

	for (uint32_t i = from->first_link; i < from->end_link; i++) {
		const struct graph_link *link = &dealer->graph->links.at[i];

		if (dealer->is_own[i] || account_of(dealer, link->to) != account_of(dealer, node))
			visit(dealer, link, dealer->is_own[i]);
	}
}

static void book(struct dealer *dealer, const struct graph_link *link, bool is_own)
{
	struct account *callee = account_of(dealer, link->to);

	account_of(dealer, link->from)->spent += link->period;
	if (!callee)
		return;
	callee->called += link->period;
	callee->is_below_own |= is_own;
}

static void spread_below_own(struct dealer *dealer, const struct graph_link *link, bool is_own)
{
	if (!is_own && link->to != NO_INDEX)
		account_of(dealer, link->to)->is_below_own |=
			account_of(dealer, link->from)->is_below_own;
}

/* The part of a link's cost that has no own line below it. A callee gives each part only once. */
static uint64_t take_share(struct dealer *dealer, const struct graph_link *link)
{
	struct account *callee = account_of(dealer, link->to);
	uint64_t share, among;

	if (!callee)
		return link->period;
	/* It spends more than it is called for if a thread or a signal also starts in it. */
	among = MAX(callee->called, callee->spent);
	share = link->period >= among ? callee->to_hand_up
				      : (uint64_t)((long double)callee->to_hand_up /
						   (long double)among * (long double)link->period);
	callee->to_hand_up -= share;
	callee->called -= MIN(link->period, callee->called);
	callee->spent -= MIN(link->period, callee->spent);
	return share;
}

static void hand_up(struct dealer *dealer, const struct graph_link *link, bool is_own)
{
	struct account *account = account_of(dealer, link->from);

	if (!is_own && account->is_below_own)
		account->to_hand_up += take_share(dealer, link);
}

static void add_charge(struct dealer *dealer, const struct addr *addr, uint32_t callee,
		       uint64_t period)
{
	if (period)
		vec_add(&dealer->charges,
			(struct charge){ addr,
					 callee == NO_INDEX ? NULL
							    : dealer->graph->nodes.at[callee].addr,
					 counted(period) });
}

static void charge(struct dealer *dealer, const struct graph_link *link, bool is_own)
{
	if (is_own || !account_of(dealer, link->from)->is_below_own)
		add_charge(dealer, link->addr, link->to, take_share(dealer, link));
}

/* What no caller took has no own line. */
static void charge_rest(struct dealer *dealer, const struct graph_link *link, bool is_own)
{
	struct account *account = account_of(dealer, link->from);

	if (is_own)
		return;
	add_charge(dealer, link->addr, NO_INDEX, account->to_hand_up);
	account->to_hand_up = 0;
}

struct charges charges_deal(const struct call_graph *graph, const struct profile *profile)
{
	struct dealer dealer = { graph, allocate(graph->links.len, sizeof(bool)),
				 .accounts = allocate(graph->nodes.len, sizeof(struct account)) };

	for (size_t i = 0; i < graph->links.len; i++)
		dealer.is_own[i] = has_own_line(profile, graph->links.at[i].addr);
	dealer.groups = graph_groups_find(graph, dealer.is_own);
	vec_each(node, &dealer.groups.nodes)
		each_link(&dealer, *node, book);
	for (size_t i = dealer.groups.nodes.len; i--;)
		each_link(&dealer, dealer.groups.nodes.at[i], spread_below_own);
	vec_each(node, &dealer.groups.nodes)
		each_link(&dealer, *node, hand_up);
	vec_each(node, &dealer.groups.nodes)
		each_link(&dealer, *node, charge);
	vec_each(node, &dealer.groups.nodes)
		each_link(&dealer, *node, charge_rest);
	dispose(dealer.is_own);
	dispose(dealer.accounts);
	graph_groups_release(&dealer.groups);
	return dealer.charges;
}
