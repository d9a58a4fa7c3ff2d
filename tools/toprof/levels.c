#include "levels.h"

struct gatherer {
	struct items *items;
	struct table names;
	VEC(uint32_t) name_of; /* by func index: its index in `names` + 1 */
	VEC(uint32_t) depths;  /* by name: how often the current stack has held it so far */
	bool recursive;
};

/* Viewers know a function by its file and name. */
static uint32_t *depth_of(struct gatherer *gatherer, const struct func *func)
{
	uint32_t *name = &gatherer->name_of.at[func->key.index];

	if (!*name)
		*name = table_intern(&gatherer->names, KEY(func->name, func->file)) + 1;
	return &gatherer->depths.at[*name - 1];
}

static void add(struct gatherer *gatherer, struct item item, const struct weight *weight,
		bool costs)
{
	struct item *sum = group_like(gatherer->items,
				      KEY(item.func, item.callee, item.file, item.line,
					  weight->event, pair_key(item.inner, item.inner_callee)),
				      item);

	sum->event = weight->event;
	sum->period += costs ? weight->amount.period : 0;
	sum->count += weight->amount.count;
}

/* A viewer adds up the calls into a function, so only the first into each level has a cost. */
static void add_stack(struct gatherer *gatherer, const struct callpath *path,
		      const struct weight *weight)
{
	struct item item = { 0 };

	vec_each_ptr(loc, &path->frames) {
		uint32_t depth = ++*depth_of(gatherer, loc->func);

		item.callee = loc->func;
		item.inner_callee = depth > 1;
		if (item.func)
			add(gatherer, item, weight, depth <= 2);
		item = (struct item){ loc->func, NULL, loc->file, loc->line, .inner = depth > 1 };
		gatherer->recursive |= item.inner;
	}
	if (item.func)
		add(gatherer, item, weight, true);
	vec_each_ptr(loc, &path->frames)
		*depth_of(gatherer, loc->func) = 0;
}

bool levels_gather(struct callpath *path, struct items *items)
{
	struct gatherer gatherer = { items };

	vec_extend(&gatherer.name_of, path->profile->funcs.len + 1);
	vec_extend(&gatherer.depths, path->profile->funcs.len + 1);
	vec_each(weight, &path->profile->weights) {
		callpath_expand(path, weight->stack);
		add_stack(&gatherer, path, weight);
	}
	/* The sums of arcs leave parts of a recursion out, so a viewer could not add them up. */
	gatherer.recursive |= path->profile->has_arcs && path->profile->weights.len;
	if (!gatherer.recursive)
		items->len = 0;
	return gatherer.recursive;
}
