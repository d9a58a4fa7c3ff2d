#include "common/cost/identity.h"

#include "common/cost/funcname.h"

/* Pointers and numbers only, so there is no padding to hash. */
struct definition_key {
	const char *name;
	const void *home; /* its file, or else its DSO */
	uint64_t place, column;
};

/* One line can define several functions. Without a line only templates are alike. */
static struct definition_key key_of(const struct func *func)
{
	bool templated = strchr(func->name, '<');
	const char *name = func->line != NONE ? funcname_last(func->name)
			   : templated        ? funcname_label(func->name)
					      : func->name;

	if (func->file)
		return (struct definition_key){ name, func->file, func->line, func->column };
	return (struct definition_key){ name, func->dso, templated ? NONE : func->entry,
					func->column };
}

/* The first member stands for the definition. */
static void group_by_key(struct profile *profile)
{
	VEC(const struct func *) firsts = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(func, &profile->funcs) {
		const struct definition_key key = key_of(func);
		uint32_t index = table_intern(&keys, &key, sizeof(key));

		if (index == firsts.len)
			vec_add(&firsts, func);
		func->definition = firsts.at[index];
	}
	table_release(&keys);
	vec_release(&firsts);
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

void identity_decide(struct profile *profile)
{
	(profile->members.len ? group_as_written : group_by_key)(profile);
	vec_each_ptr(func, &profile->funcs)
		if (func->name != func->definition->name)
			profile->funcs.at[func->definition->key.index]->has_other_names = true;
}

const char *definition_column(const struct func *definition)
{
	return definition->has_other_names ? funcname_label(definition->name) : definition->name;
}

void extent_join(struct extent *whole, const struct extent *member)
{
	if (!whole->func)
		*whole = (struct extent){ member->func->definition, member->file, member->first,
					  member->last };
	if (whole->file != member->file)
		return;
	whole->first = MIN(whole->first, member->first);
	whole->last = MAX(whole->last, member->last);
}
