#include "common/cost/decisions.h"

#include "common/cost/contention.h"
#include "common/cost/facts.h"
#include "common/cost/funcname.h"
#include "common/cost/languages.h"
#include "common/cost/naming.h"
#include "common/cost/own.h"

bool profile_selects(const struct profile *profile, const char *option)
{
	return vec_any_ptr(select, &profile->selects, text_is(select->option, option));
}

bool profile_breaks_down(const struct profile *profile, const struct dso *dso)
{
	return !profile_selects(profile, "dso") ||
	       vec_any_ptr(select, &profile->selects,
			   text_is(select->option, "dso") && dso_is_named(dso, select->value));
}

bool select_as_meta(const struct select *select, struct meta *meta)
{
	*meta = (struct meta){ intern_text("sliced_by"),
			       intern_printf("--%s %s", select->option,
					     text_or(select->value, "")) };
	return !text_is(select->option, "no-inline") && !text_is(select->option, "own") &&
	       !text_is(select->option, "library");
}

bool profile_is_selection(const struct profile *profile)
{
	const struct strings earlier = profile_metas(profile, "sliced_by");
	struct meta meta;

	return vec_any_ptr(select, &profile->selects,
			   select_as_meta(select, &meta) && !text_is(select->option, "event")) ||
	       vec_any(option, &earlier, !str_starts(text_bytes(*option), "--event "));
}

/* A node's parent comes before it, so its answer is known by then. */
static void find_library_entries(struct profile *profile)
{
	const struct stack_node *nodes = profile->tree.nodes.at;
	uint32_t *libraries = allocate(profile->addrs.len, sizeof(*libraries)); /* by address */
	uint32_t *entries = allocate(profile->tree.nodes.len, sizeof(*entries));

	vec_each_ptr(addr, &profile->addrs) {
		libraries[addr->key.index] = addr->dso->key.index;
		loc_each(loc, addr)
			if (loc->own)
				libraries[addr->key.index] = NO_INDEX;
	}
	for (uint32_t i = 0; i < profile->tree.nodes.len; i++) {
		uint32_t parent = nodes[i].parent, library = libraries[nodes[i].addr];
		bool goes_on = library != NO_INDEX && parent != NO_INDEX &&
			       libraries[nodes[parent].addr] == library;

		entries[i] = goes_on ? entries[parent] : i;
	}
	profile->library_entries = entries;
	dispose(libraries);
}

/* The first member stands for the definition. Without a line, only templates are alike. */
static void group_by_place(struct profile *profile)
{
	GROUPS(const struct func *) definitions = { 0 };

	vec_each_ptr(func, &profile->funcs) {
		struct source_name source = source_name_of(func);
		bool templated = source.name ? source.is_instance : strchr(func->name, '<') != NULL;
		const char *name = func->line != NONE
					   ? text_or(source.stem, funcname_last(func->name))
				   : templated ? text_or(source.name, funcname_label(func->name))
					       : func->name;
		const void *home = func->file ? (const void *)func->file : func->dso;
		uint64_t place = func->file ? func->line : templated ? NONE : func->entry;

		func->definition =
			*group_of(&definitions, KEY(name, home, place, func->column), func);
	}
	groups_release(&definitions);
}

static void group_as_written(struct profile *profile)
{
	vec_each_ptr(func, &profile->funcs)
		func->definition = func;
	vec_each_ptr(member, &profile->members)
		if (member->definition->key.index < member->func->key.index)
			profile->funcs.at[member->func->key.index]->definition = member->definition;
	/* A stream that was edited may name a definition that is itself a member. */
	vec_each_ptr(func, &profile->funcs)
		func->definition = func->definition->definition;
}

static void decide_definitions(struct profile *profile)
{
	(profile->members.len ? group_as_written : group_by_place)(profile);
	vec_each_ptr(func, &profile->funcs)
		if (func->name != func->definition->name)
			profile->funcs.at[func->definition->key.index]->has_other_names = true;
}

void profile_decide(struct profile *profile)
{
	profile_seal(profile);
	profile->no_inline = profile_selects(profile, "no-inline");
	vec_each_ptr(dso, &profile->dsos)
		dso->left_out = !profile_breaks_down(profile, dso);
	decide_definitions(profile);
	own_decide(profile);
	contention_decide(profile);
	find_library_entries(profile);
}

void decisions_put(const struct profile *profile, struct row_sink sink)
{
	vec_each_ptr(func, &profile->funcs)
		sink_put(sink, ROW_MEMBER, &(struct member){ func, func->definition, func->owner });
	vec_each_ptr(own, &profile->owns)
		sink_put(sink, ROW_OWN, own);
	vec_each_ptr(guess, &profile->guesses)
		sink_put(sink, ROW_GUESS, guess);
}
