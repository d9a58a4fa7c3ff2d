/* The stacks and what they are made of, from which the page adds up costs. Declared in parts.h. */
#include "common/cost/callpath.h"
#include "common/cost/shown.h"
#include "common/cost/via.h"
#include "common/report/words.h"
#include "parts.h"

static void write_funcs(struct data *data)
{
	data_open_table(data, "funcs", "name plain dso file line definition system waits lambda");
	vec_each_ptr(func, &data->profile->funcs) {
		data_name(data, is_known_by_offset(func) ? shown_name(func) : func->name);
		data_name(data, shown_name(func));
		data_name(data, func->dso->path);
		data_name(data, func->file);
		data_number(data, func->line);
		data_index(data, func->definition->key.index);
		data_number(data, func->owner != OWNER_USER);
		data_number(data, func->owner == OWNER_WAITING);
		data_number(data, is_lambda(func));
	}
	data_close_table(data);
}

/* Innermost first. An address that --dso does not break down has none. */
static void write_locs(struct data *data)
{
	const struct profile *profile = data->profile;

	data_open_table(data, "locs", "addr func file line own");
	vec_each_ptr(addr, &profile->addrs) {
		if (!addr->loc || addr->dso->left_out)
			continue;
		for (const struct loc *loc = profile_innermost(profile, addr); loc;
		     loc = loc->outer) {
			data_index(data, addr->key.index);
			data_index(data, loc->func->key.index);
			data_name(data, loc->file);
			data_number(data, loc->line);
			data_number(data, loc->own);
		}
	}
	data_close_table(data);
}

/* The stacks as they are shown. The address after the last is "[other]". */
static void write_tree(struct data *data)
{
	VEC(uint32_t) addrs = { 0 };
	struct stack_tree tree = { 0 };
	struct callpath path;

	callpath_open(&path, data->profile);
	data_open_table(data, "stacks", "leaf state end");
	vec_each_ptr(stack, &data->profile->stacks) {
		const struct func *end = via_end(data->profile, stack);

		callpath_follow(&path, stack);
		addrs.len = 0;
		vec_each_ptr(addr, &path.addrs)
			vec_add(&addrs, addr->key.index);
		data_index(data, stack_tree_add(&tree, NO_INDEX, addrs.at, addrs.len));
		data_number(data, stack_state(data->profile, stack));
		data_name(data, end ? library_end_name(end) : NULL);
	}
	data_close_table(data);
	data_open_table(data, "nodes", "parent addr");
	vec_each(node, &tree.nodes) {
		data_index(data, node->parent);
		data_index(data, node->addr);
	}
	data_close_table(data);
}

void stacks_write(struct data *data)
{
	write_funcs(data);
	write_locs(data);
	write_tree(data);
}
