#include "common/cost/graph_totals.h"

/* A list of numbers for each key. */
typedef VEC(VEC(uint32_t)) lists;

struct summer {
	const struct call_graph *graph;
	struct graph_groups groups;
	lists links;       /* by subject */
	lists callers;     /* by group: the other groups that call it */
	uint32_t *reaches; /* by group: the last subject that it was found to reach, + 1 */
	VEC(uint32_t) pending;
};

/* A value that was just added is not added again. */
static void list_add(lists *all, uint32_t key, uint32_t value)
{
	vec_extend(all, key + 1);
	if (!all->at[key].len || *vec_last(&all->at[key]) != value)
		vec_add(&all->at[key], value);
}

static void lists_release(lists *all)
{
	vec_each(list, all)
		vec_release(list);
	vec_release(all);
}

/* Code that a function jumps on to, such as its cold part, is under it whatever its name. */
static void list_under_function(struct summer *summer, const struct subjects *subjects,
				uint32_t index)
{
	const struct addr *entry =
		summer->graph->nodes.at[summer->graph->links.at[index].from].addr;
	const struct address_subjects *of = &subjects->of_addr.at[entry->key.index];

	for (uint32_t i = of->first; i < of->first + of->count; i++) {
		const struct subject *subject = &subjects->all.at[subjects->lists.at[i]];

		if ((subject->kind == ROW_BYFUNC || subject->kind == ROW_BYDEF) &&
		    subject->loc->func->definition == of->outer->func->definition)
			list_add(&summer->links, subjects->lists.at[i], index);
	}
}

static void list_link(struct summer *summer, struct subjects *subjects, uint32_t index)
{
	const struct graph_link *link = &summer->graph->links.at[index];
	const struct address_subjects *of = &subjects->of_addr.at[link->addr->key.index];
	const uint32_t *groups = summer->groups.of_node;

	for (uint32_t i = 0; i < of->count; i++)
		list_add(&summer->links, subjects->lists.at[of->first + i], index);
	list_under_function(summer, subjects, index);
	if (link->to == NO_INDEX)
		return;
	list_add(&summer->links,
		 subjects_call(subjects, link->addr->key.index,
			       summer->graph->nodes.at[link->to].addr->key.index),
		 index);
	if (groups[link->to] != groups[link->from])
		list_add(&summer->callers, groups[link->to], groups[link->from]);
}

static uint64_t sum_in_one_function(const struct summer *summer, uint32_t subject)
{
	uint32_t node = NO_INDEX;
	uint64_t sum = 0, most = 0;

	vec_each(entry, &summer->links.at[subject]) {
		const struct graph_link *link = &summer->graph->links.at[*entry];

		sum = (link->from == node ? sum : 0) + link->period;
		node = link->from;
		if (summer->graph->nodes.at[node].nesting == NESTING_OUTERMOST)
			most = MAX(most, sum);
	}
	return most;
}

static void mark(struct summer *summer, uint32_t group, uint32_t subject)
{
	if (summer->reaches[group] != subject + 1)
		vec_add(&summer->pending, group);
	summer->reaches[group] = subject + 1;
}

/* The subject calls no group above its own highest, so most subjects need no search at all. */
static void mark_ways_back(struct summer *summer, uint32_t subject)
{
	uint32_t highest = 0;

	vec_each(entry, &summer->links.at[subject]) {
		uint32_t group = summer->groups.of_node[summer->graph->links.at[*entry].from];

		mark(summer, group, subject);
		highest = MAX(highest, group);
	}
	while (summer->pending.len) {
		uint32_t group = summer->pending.at[--summer->pending.len];

		if (group >= highest)
			continue;
		vec_each(caller, &summer->callers.at[group])
			mark(summer, *caller, subject);
	}
}

static uint64_t sum_without_ways_back(struct summer *summer, uint32_t subject)
{
	uint64_t sum = 0;

	mark_ways_back(summer, subject);
	vec_each(entry, &summer->links.at[subject]) {
		const struct graph_link *link = &summer->graph->links.at[*entry];

		if (link->to == NO_INDEX ||
		    summer->reaches[summer->groups.of_node[link->to]] != subject + 1)
			sum += link->period;
	}
	return sum;
}

uint64_t *graph_totals(const struct call_graph *graph, struct subjects *subjects)
{
	struct summer summer = { graph, graph_groups_find(graph, NULL),
				 .reaches = allocate(graph->nodes.len, sizeof(uint32_t)) };
	uint64_t *totals;

	vec_extend(&summer.callers, graph->nodes.len);
	for (uint32_t i = 0; i < graph->links.len; i++)
		list_link(&summer, subjects, i);
	totals = allocate(subjects->all.len, sizeof(*totals));
	for (uint32_t i = 0; i < summer.links.len; i++) {
		uint64_t in_one = sum_in_one_function(&summer, i),
			 never_back = sum_without_ways_back(&summer, i);

		totals[i] = MIN(MAX(in_one, never_back), graph->whole);
	}
	graph_groups_release(&summer.groups);
	lists_release(&summer.links);
	lists_release(&summer.callers);
	dispose(summer.reaches);
	vec_release(&summer.pending);
	return totals;
}
