#include "common/cost/call_graph.h"

struct builder {
	struct call_graph graph;
	struct numbering functions;
	GROUPS(const struct addr *) addrs; /* by DSO and address */
};

/* NULL if the stream lacks it, or --dso leaves it out. */
static const struct addr *addr_of(const struct builder *builder, const struct dso *dso,
				  uint64_t address)
{
	const struct addr **addr = group_find(&builder->addrs, KEY(dso, address));

	return addr ? *addr : NULL;
}

static void add_node(struct builder *builder, const struct arc *arc)
{
	const struct addr *addr;

	if (numbering_find(&builder->functions, arc->caller) != NO_INDEX ||
	    !(addr = addr_of(builder, arc->dso, arc->address)))
		return;
	numbering_intern(&builder->functions, arc->caller);
	vec_add(&builder->graph.nodes, (struct graph_node){ addr, arc->nesting });
}

/* A function may jump on into code of another name, so only its entry is sure to bear its own. */
static void name_by_entry(struct builder *builder, struct graph_node *node, uint64_t target)
{
	const struct addr *entry = addr_of(builder, node->addr->dso, target);

	node->addr = entry ? entry : node->addr;
}

static void add_link(struct builder *builder, const struct arc *arc)
{
	const struct graph_link link = { addr_of(builder, arc->dso, arc->address),
					 numbering_find(&builder->functions, arc->caller),
					 numbering_find(&builder->functions, arc->callee),
					 arc->period };

	if (!link.addr || (arc->callee != NONE && link.to == NO_INDEX))
		return;
	vec_add(&builder->graph.links, link);
	if (link.to == NO_INDEX)
		builder->graph.whole += link.period;
	else
		name_by_entry(builder, &builder->graph.nodes.at[link.to], arc->target);
}

/* Each part of a file, and each run, has arcs of its own for the same place. */
static void join_links(struct call_graph *graph)
{
	size_t kept = 0;

	vec_rank(link, &graph->links, link->from, link->addr->key.index, link->to);
	vec_each(link, &graph->links) {
		struct graph_node *node = &graph->nodes.at[link->from];
		struct graph_link *last = kept ? &graph->links.at[kept - 1] : NULL;

		if (last && last->from == link->from && last->addr == link->addr &&
		    last->to == link->to) {
			last->period += link->period;
			continue;
		}
		if (!node->end_link)
			node->first_link = (uint32_t)kept;
		graph->links.at[kept++] = *link;
		node->end_link = (uint32_t)kept;
	}
	graph->links.len = kept;
}

struct call_graph call_graph_make(const struct profile *profile, const struct event *event)
{
	struct builder builder = { 0 };

	if (!profile->arcs.len)
		return builder.graph;
	vec_each_ptr(addr, &profile->addrs)
		if (!addr->dso->left_out)
			(void)group_of(&builder.addrs, KEY(addr->dso, addr->address), addr);
	vec_each_ptr(arc, &profile->arcs)
		if (arc->event == event && arc->caller != NONE)
			add_node(&builder, arc);
	vec_each_ptr(arc, &profile->arcs)
		if (arc->event == event && arc->caller != NONE)
			add_link(&builder, arc);
	join_links(&builder.graph);
	numbering_release(&builder.functions);
	groups_release(&builder.addrs);
	return builder.graph;
}

void call_graph_release(struct call_graph *graph)
{
	vec_release(&graph->nodes);
	vec_release(&graph->links);
}

/* Tarjan's search for strongly connected components, with a stack of its own for deep graphs. */
struct search {
	const struct call_graph *graph;
	struct graph_groups groups;
	struct visit {
		uint32_t number, lowest; /* from 1: its own, and the lowest that it reaches */
		uint32_t next_link;
	} * visits;
	VEC(uint32_t) path, ungrouped;
	uint32_t visited, group_count;
};

static void enter(struct search *search, uint32_t node)
{
	uint32_t number = ++search->visited;

	search->visits[node] =
		(struct visit){ number, number, search->graph->nodes.at[node].first_link };
	search->groups.of_node[node] = NO_INDEX;
	vec_add(&search->path, node);
	vec_add(&search->ungrouped, node);
}

static void leave(struct search *search, uint32_t node)
{
	search->path.len--;
	if (search->visits[node].lowest != search->visits[node].number)
		return;
	while (search->groups.of_node[node] == NO_INDEX) {
		uint32_t member = search->ungrouped.at[--search->ungrouped.len];

		search->groups.of_node[member] = search->group_count;
		vec_add(&search->groups.nodes, member);
	}
	search->group_count++;
}

/* A link to a new node is looked at twice: to enter that node, and after leaving it. */
static void step(struct search *search, const bool *left_out)
{
	uint32_t node = *vec_last(&search->path), to;
	struct visit *visit = &search->visits[node];

	if (visit->next_link == search->graph->nodes.at[node].end_link) {
		leave(search, node);
		return;
	}
	to = left_out && left_out[visit->next_link] ? NO_INDEX
						    : search->graph->links.at[visit->next_link].to;
	if (to != NO_INDEX && !search->visits[to].number) {
		enter(search, to);
		return;
	}
	if (to != NO_INDEX && search->groups.of_node[to] == NO_INDEX)
		visit->lowest = MIN(visit->lowest, search->visits[to].lowest);
	visit->next_link++;
}

struct graph_groups graph_groups_find(const struct call_graph *graph, const bool *left_out)
{
	struct search search = { graph,
				 { allocate(graph->nodes.len, sizeof(uint32_t)) },
				 allocate(graph->nodes.len, sizeof(struct visit)) };

	for (uint32_t node = 0; node < graph->nodes.len; node++) {
		if (!search.visits[node].number)
			enter(&search, node);
		while (search.path.len)
			step(&search, left_out);
	}
	dispose(search.visits);
	vec_release(&search.path);
	vec_release(&search.ungrouped);
	return search.groups;
}

void graph_groups_release(struct graph_groups *groups)
{
	dispose(groups->of_node);
	vec_release(&groups->nodes);
}

bool arcs_fit_samples(const struct zoom *zoom)
{
	const struct profile *profile = zoom->profile;
	uint64_t *sums = allocate(profile->events.len, sizeof(*sums));
	bool fit = true;

	vec_each_ptr(arc, &profile->arcs) {
		uint64_t *sum = &sums[arc->event->key.index];

		fit &= !arc->dso->left_out &&
		       (arc->callee != NONE || !__builtin_add_overflow(*sum, arc->period, sum));
	}
	vec_each_ptr(event, &profile->events) {
		uint64_t sum = sums[event->key.index];
		struct amount kept = sum ? zoom_amount(zoom, event) : counted(0);

		fit &= !amount_any(kept) || (kept.period == sum && kept.count == sum);
	}
	dispose(sums);
	return fit;
}
