#include "common/cost/graph_totals.h"

struct entry {
	uint32_t value, next;
};

/* A list of numbers for each key, the last added first. Places in `entries` count from 1. */
struct lists {
	VEC(uint32_t) heads;
	VEC(struct entry) entries;
};

#define list_each(item, lists, key)                                                                \
	for (const struct entry *item = entry_at(lists, (lists)->heads.at[key]); item;             \
	     item = entry_at(lists, item->next))

struct summer {
	const struct call_graph *graph;
	struct graph_groups groups;
	struct lists links;   /* by subject */
	struct lists callers; /* by group: the other groups that call it */
	uint32_t *reaches;    /* by group: the last subject that it was found to reach, + 1 */
	VEC(uint32_t) pending;
};

static const struct entry *entry_at(const struct lists *lists, uint32_t place)
{
	return place ? &lists->entries.at[place - 1] : NULL;
}

/* A value that was just added is not added again. */
static void list_add(struct lists *lists, uint32_t key, uint32_t value)
{
	const struct entry *last;

	vec_extend(&lists->heads, key + 1);
	last = entry_at(lists, lists->heads.at[key]);
	if (last && last->value == value)
		return;
	vec_add(&lists->entries, (struct entry){ value, lists->heads.at[key] });
	lists->heads.at[key] = (uint32_t)lists->entries.len;
}

static void lists_release(struct lists *lists)
{
	vec_release(&lists->heads);
	vec_release(&lists->entries);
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

	list_each(entry, &summer->links, subject) {
		const struct graph_link *link = &summer->graph->links.at[entry->value];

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

	list_each(entry, &summer->links, subject) {
		uint32_t group = summer->groups.of_node[summer->graph->links.at[entry->value].from];

		mark(summer, group, subject);
		highest = MAX(highest, group);
	}
	while (summer->pending.len) {
		uint32_t group = summer->pending.at[--summer->pending.len];

		if (group >= highest)
			continue;
		list_each(caller, &summer->callers, group)
			mark(summer, caller->value, subject);
	}
}

static uint64_t sum_without_ways_back(struct summer *summer, uint32_t subject)
{
	uint64_t sum = 0;

	mark_ways_back(summer, subject);
	list_each(entry, &summer->links, subject) {
		const struct graph_link *link = &summer->graph->links.at[entry->value];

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

	vec_extend(&summer.callers.heads, graph->nodes.len);
	for (uint32_t i = 0; i < graph->links.len; i++)
		list_link(&summer, subjects, i);
	totals = allocate(subjects->all.len, sizeof(*totals));
	for (uint32_t i = 0; i < summer.links.heads.len; i++) {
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
