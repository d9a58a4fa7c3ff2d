#include "common/cost/definition.h"

#include "common/cost/funcname.h"

uint32_t *definitions_of(const struct profile *profile)
{
	uint32_t *definitions = xcalloc(profile->funcs.len, sizeof(*definitions));
	VEC(uint32_t) firsts = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(func, &profile->funcs) {
		/* One line can define several functions. Without a line only templates are alike.
		 */
		bool templated = strchr(func->name, '<');
		const char *name = func->line != NONE ? funcname_last(func->name)
				   : templated        ? funcname_plain(func->name)
						      : func->name;
		uint64_t place = func->file ? func->line : templated ? NONE : func->entry;
		const uint64_t key[] = { (uintptr_t)name,
					 func->file ? (uintptr_t)func->file : (uintptr_t)func->dso,
					 place, func->column };
		uint32_t index = table_intern(&keys, key, sizeof(key));

		if (index == firsts.len)
			vec_add(&firsts, func->key.index);
		definitions[func->key.index] = firsts.at[index];
	}
	table_release(&keys);
	vec_release(&firsts);
	return definitions;
}

static bool ends_with_part(const char *qualified, const char *name)
{
	struct str rest = str_of(qualified);

	return str_chop(&rest, name) &&
	       (!rest.len || str_ends(rest, "::") || str_ends(rest, ".") || str_ends(rest, " "));
}

/* "m::Trait::f" for Rust's "<Type as m::Trait>::f"; otherwise "". */
static const char *trait_method(const char *function)
{
	const char *as = function[0] == '<' ? strstr(function, " as ") : NULL;

	return as ? intern_printf("%.*s::%s", (int)strcspn(as + 4, "<>"), as + 4,
				  funcname_last(function))
		  : "";
}

bool function_is_called(const char *function, const char *name)
{
	const char *plain, *bare;

	if (!strstr(function, funcname_last(name)) && !text_is(function, name))
		return false;
	plain = funcname_plain(function);
	bare = funcname_without_parameters(function);
	if (str_starts(str_of(name), "::"))
		return text_is(plain, name + 2);
	return ends_with_part(function, name) || ends_with_part(bare, name) ||
	       ends_with_part(plain, name) || ends_with_part(trait_method(function), name) ||
	       ends_with_part(intern_printf("%s%s", plain, function + strlen(bare)), name);
}
