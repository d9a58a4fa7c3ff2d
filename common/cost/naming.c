#include "common/cost/naming.h"
#include "common/cost/identity.h"

#include <inttypes.h>

#include "common/cost/funcname.h"
#include "common/io/path.h"

bool dso_is_named(const struct dso *dso, const char *words)
{
	return text_is(words, dso->path) || text_is(words, path_base(dso->path)) ||
	       text_is(words, path_file_name(dso->path));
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

/* True if `name` is the function's, even without namespace, template arguments or parameters. */
static bool function_is_called(const char *function, const char *name)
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

bool file_is_named(const char *file, const char *end)
{
	struct str rest = str_of(text_or(file, ""));

	return *end && str_chop(&rest, end) && (!rest.len || str_ends(rest, "/"));
}

/* `where` is a file, a file and first line, or a DSO. */
static bool lies_at(const struct func *func, const char *where)
{
	struct str file;
	uint64_t line, entry;

	if (path_split_line(where, &file, &line))
		return func->line == line && file_is_named(func->file, path_normalize(file));
	if (str_starts(str_of(where), "0x") && str_to_hex(str_of(where), &entry))
		return func->entry == entry;
	return file_is_named(func->file, where) || dso_is_named(func->dso, where);
}

static bool is_named(const struct func *func, const char *value)
{
	const char *at = strrchr(value, '@');

	if (function_is_called(func->name, value) ||
	    (is_known_by_offset(func) && text_is(shown_name(func), value)))
		return true;
	return at && at != value && lies_at(func, at + 1) &&
	       function_is_called(func->name, intern((struct str){ value, (size_t)(at - value) }));
}

const char *exact_words(const struct func *func)
{
	const char *name = funcname_plain(func->name);

	if (is_known_by_offset(func))
		return shown_name(func);
	if (func->column != NONE)
		return intern_printf("%s@0x%" PRIx64, name, func->entry);
	if (func->file && func->line != NONE)
		return intern_printf("%s@%s:%" PRIu64, name, func->file, func->line);
	if (func->file)
		return intern_printf("%s@%s", func->name, func->file);
	return func->entry == NONE || text_is(func->name, UNKNOWN_NAME)
		       ? intern_printf("%s@%s", func->name, path_base(func->dso->path))
		       : intern_printf("%s@0x%" PRIx64, name, func->entry);
}

static bool picks_instantiations(const char *words)
{
	return strchr(words, '<') && !strstr(words, "operator<");
}

struct funcs funcs_named(const struct profile *profile, const char *words, const bool *among,
			 bool *marks)
{
	struct numbering definitions = { 0 };
	struct funcs named = { 0 };

	vec_each_ptr(func, &profile->funcs) {
		uint32_t index = func->key.index;

		marks[index] = (!among || among[index]) && is_named(func, words);
		if (marks[index] &&
		    numbering_intern(&definitions, pointer_key(func->definition)) == named.len)
			vec_add(&named, func);
	}
	if (!picks_instantiations(words))
		vec_each_ptr(func, &profile->funcs)
			marks[func->key.index] =
				numbering_find(&definitions, pointer_key(func->definition)) !=
				NO_INDEX;
	numbering_release(&definitions);
	return named;
}

static bool names_no_other(const struct profile *profile, const char *words,
			   const struct func *func)
{
	vec_each_ptr(other, &profile->funcs)
		if (other->definition != func->definition && is_named(other, words))
			return false;
	return is_named(func, words);
}

const char *shortest_words(const struct profile *profile, const struct func *func)
{
	const char *last = funcname_last(func->name),
		   *home = path_base(text_or(func->file, func->dso->path));
	const char *const choices[] = { last, funcname_plain(func->name),
					intern_printf("%s@%s", last, home),
					intern_printf("%s@%s:%" PRIu64, last, home, func->line) };

	for (size_t i = 0; i < COUNT_OF(choices) && !is_known_by_offset(func); i++)
		if (names_no_other(profile, choices[i], func))
			return choices[i];
	return exact_words(func);
}
