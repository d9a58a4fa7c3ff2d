/* The stacks and what they are made of, from which the page adds up costs. Declared in data.h. */
#include "common/cost/definition.h"
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "data.h"

static void write_funcs(struct data *data)
{
	uint32_t *definitions = definitions_of(data->profile);

	data_open_table(data, "funcs", "name plain dso file line definition system");
	vec_each_ptr(func, &data->profile->funcs) {
		data_name(data, func->name);
		data_name(data, funcname_plain(func->name));
		data_name(data, func->dso->path);
		data_name(data, func->file);
		data_number(data, func->line);
		data_index(data, definitions[func->key.index]);
		data_number(data,
			    dso_is_system(func->dso) || (func->file && file_is_system(func->file)));
	}
	data_close_table(data);
	free(definitions);
}

/* Innermost first. An address that --dso does not break down has none. */
static void write_locs(struct data *data)
{
	const struct profile *profile = data->profile;
	bool no_inline = profile_selects(profile, "no-inline");

	data_open_table(data, "locs", "addr func file line");
	vec_each_ptr(addr, &profile->addrs) {
		if (!addr->loc || !profile_breaks_down(profile, addr->dso))
			continue;
		for (const struct loc *loc = profile_innermost(addr, no_inline); loc;
		     loc = loc->outer) {
			data_index(data, addr->key.index);
			data_index(data, loc->func->key.index);
			data_name(data, loc->file);
			data_number(data, loc->line);
		}
	}
	data_close_table(data);
}

static void write_weights(struct data *data)
{
	data_open_table(data, "weights", "event stack period count");
	vec_each(weight, &data->profile->weights) {
		data_index(data, weight->event->key.index);
		data_index(data, weight->stack->key.index);
		data_number(data, weight->amount.period);
		data_number(data, weight->amount.count);
	}
	data_close_table(data);
}

/* Stacks share their callers, so as a tree they take a fraction of the room. */
static uint32_t write_new_nodes(struct data *data, struct numbering *nodes, struct frames frames)
{
	uint32_t parent = NO_INDEX;

	for (uint32_t i = frames.count; i-- > 0;) {
		uint32_t next = nodes->count;
		uint32_t node = numbering_intern(nodes, pair_key(parent + 1, frames.addr[i]));

		if (node == next) {
			data_index(data, parent);
			data_index(data, frames.addr[i]);
		}
		parent = node;
	}
	return parent;
}

static void write_tree(struct data *data)
{
	struct numbering nodes = { 0 };
	VEC(uint32_t) leaves = { 0 };

	data_open_table(data, "nodes", "parent addr");
	vec_each_ptr(stack, &data->profile->stacks)
		vec_add(&leaves, write_new_nodes(data, &nodes, stack->frames));
	data_close_table(data);
	data_open_table(data, "stacks", "leaf");
	vec_each(leaf, &leaves)
		data_index(data, *leaf);
	data_close_table(data);
	vec_release(&leaves);
	numbering_release(&nodes);
}

void stacks_write(struct data *data)
{
	write_funcs(data);
	write_locs(data);
	write_tree(data);
	write_weights(data);
}
