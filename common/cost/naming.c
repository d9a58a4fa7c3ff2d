#include "common/cost/naming.h"

#include <inttypes.h>

#include "common/base/group.h"
#include "common/cost/funcname.h"
#include "common/cost/languages.h"
#include "common/cost/shown.h"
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

/* `source` ends in a line and a column, which `where` may lack. */
static bool jit_lies_at(const char *source, const char *where)
{
	struct str shorter;
	uint64_t number;

	for (int dropped = 0; !file_is_named(source, where); dropped++) {
		if (dropped == 2 || !path_split_line(source, &shorter, &number))
			return false;
		source = intern(shorter);
	}
	return true;
}

/* `where` is a file, a file and first line, or a DSO. */
static bool lies_at(const struct func *func, const char *where)
{
	struct str file;
	uint64_t line, entry;

	if (jit_source(func->name) && jit_lies_at(jit_source(func->name), where))
		return true;
	if (path_split_line(where, &file, &line))
		return func->line == line && file_is_named(func->file, path_normalize(file));
	if (str_starts(str_of(where), "0x") && str_to_hex(str_of(where), &entry))
		return func->entry == entry;
	return file_is_named(func->file, where) || dso_is_named(func->dso, where);
}

/* How well some words fit a function. Only those that fit best are named. */
enum fit { FIT_NONE, FIT_PARTLY, FIT_EXACTLY };

static bool is_stub(const struct func *func)
{
	return str_ends(str_of(func->name), "@plt");
}

/* The shown name; for a stub, that of the function that it leads to. */
static struct str short_name(const struct func *func)
{
	struct str name = str_of(shown_name(func));

	str_chop(&name, "@plt");
	return name;
}

/* glibc's memcpy and memmove are one piece of code, under either name. */
static bool stands_in_for(const struct func *func, const char *name)
{
	return text_is(name, "memcpy") && text_is(libc_variant_of(func->name), "memmove");
}

/* True for "f::{lambda}", when a report shows "f::{lambda:12}". */
static bool is_lambda_without_line(struct str shown, const char *name)
{
	return str_ends(shown, "}") && str_ends(str_of(name), "}") &&
	       ends_with_part(intern_printf("%.*s}", (int)MIN(str_find_last(shown, ":"), shown.len),
					    shown.at),
			      name);
}

/* By this member's own name, which may not be the one that its definition is shown under. */
static enum fit source_fit(const struct func *func, const char *name)
{
	struct source_name source = source_name_of(func);
	const char *ours, *theirs;

	if (!source.name)
		return FIT_NONE;
	ours = language_comparable(source.language, source.name);
	theirs = language_comparable(source.language, name);
	if (ours == theirs)
		return FIT_EXACTLY;
	/* Go's source names a package by the end of its path. */
	return ends_with_part(ours, theirs) || file_is_named(ours, theirs) ? FIT_PARTLY : FIT_NONE;
}

static enum fit name_fit(const struct func *func, const char *name)
{
	struct str shown = short_name(func);
	enum fit fit = source_fit(func, name);

	if (str_is(shown, name) || text_is(shown_name(func), name) || stands_in_for(func, name) ||
	    (!func->scope && text_is(func->name, name)))
		return FIT_EXACTLY;
	if (fit)
		return fit;
	/* A diff shows the names of rows, without what only the func row knows. */
	return function_is_called(func->name, name) || ends_with_part(intern(shown), name) ||
			       is_lambda_without_line(shown, name) ||
			       text_is(shown_row_name(NULL, func->name), name) ||
			       (func->scope &&
				function_is_called(intern_printf("%s::%s", func->scope, func->name),
						   name))
		       ? FIT_PARTLY
		       : FIT_NONE;
}

static enum fit fit_of(const struct func *func, const char *words)
{
	const char *at = strrchr(words, '@');
	enum fit fit = name_fit(func, words);

	return !fit && at && at != words && lies_at(func, at + 1)
		       ? name_fit(func, intern((struct str){ words, (size_t)(at - words) }))
		       : fit;
}

const char *exact_words(const struct func *func)
{
	const char *name = funcname_plain(func->name);

	if (is_known_by_offset(func))
		return shown_name(func);
	if (func->column != NONE)
		return intern_printf("%s@0x%" PRIx64, name, func->entry);
	if (func->file && func->line != NONE)
		return intern_printf("%s@%s:%" PRIu64, shown_name(func), func->file, func->line);
	if (jit_source(func->name))
		return intern_printf("%s@%s", shown_name(func), jit_source(func->name));
	if (source_name_of(func).is_instance)
		return intern_printf("%s@%s", shown_name(func),
				     text_or(func->file, func->dso->path));
	if (func->file)
		return intern_printf("%s@%s", func->name, func->file);
	return func->entry == NONE || text_is(func->name, UNKNOWN_NAME)
		       ? intern_printf("%s@%s", func->name, path_base(func->dso->path))
		       : intern_printf("%s@0x%" PRIx64, name, func->entry);
}

static bool picks_instantiations(const struct funcs *choices, const char *words)
{
	vec_each_ptr(func, choices)
		if (text_is(func->name, words) && source_name_of(func).is_instance)
			return true;
	return strchr(words, '<') && !strstr(words, "operator<");
}

/* The C library's code, wherever it was linked or inlined, and the kernel's copy of its routines.
 */
static bool is_of_c_library(const struct func *func)
{
	struct str dso = str_of(path_file_name(func->dso->path)), name = str_of(func->name);

	if (func->owner == OWNER_KERNEL)
		return str_starts(name, "mem") || str_starts(name, "str");
	return libc_public_name(func->name) || str_starts(dso, "libc.") ||
	       str_starts(dso, "libc-") || str_starts(dso, "libm.") || str_starts(dso, "ld-") ||
	       str_is(dso, "[vdso]") ||
	       (func->owner != OWNER_USER && func->entry == NONE &&
		str_has(text_bytes(func->file), "/include/"));
}

/*
 * Functions that show one name and have one key are one choice: the tiers of a JIT, a library's
 * variants, wrappers and overloads, and the overloads of one file. Mere namesakes are not.
 */
static const void *choice_key(const struct func *func)
{
	static const char library;
	const char *source = jit_source(func->name);
	const struct language *language = source_name_of(func).language;

	if (source)
		return source;
	if (language && language->names_are_whole)
		return func->dso;
	if (is_of_c_library(func) ||
	    (func->owner != OWNER_USER &&
	     (strstr(shown_name(func), "::") || str_starts(str_of(func->name), "operator"))))
		return &library;
	return func->file && strchr(func->name, '(') && func->dso->addresses != ADDRESS_SCRIPT
		       ? (const void *)func->file
		       : func->definition;
}

/* Marks the funcs that fit best, and returns how well they do. */
static enum fit mark_best(const struct profile *profile, const char *words, const bool *among,
			  bool *marks)
{
	enum fit best = FIT_PARTLY;

	vec_each_ptr(func, &profile->funcs) {
		uint32_t index = func->key.index;
		enum fit fit = !among || among[index] ? fit_of(func, words) : FIT_NONE;

		if (fit > best) {
			memset(marks, 0, index * sizeof(*marks));
			best = fit;
		}
		marks[index] = fit == best;
	}
	return best;
}

static bool leads_to_any(const struct func *stub, const struct funcs *choices, enum fit fit)
{
	return vec_any_ptr(choice, choices,
			   fit == FIT_EXACTLY || str_equal(short_name(stub), short_name(choice)));
}

/* A stub goes with the function that it leads to. It is a choice only where there is no other. */
static void settle_stubs(const struct profile *profile, bool *marks, enum fit fit,
			 struct funcs *choices)
{
	bool any_function = choices->len;

	vec_each_ptr(func, &profile->funcs) {
		if (!marks[func->key.index] || !is_stub(func) || leads_to_any(func, choices, fit))
			continue;
		if (any_function)
			marks[func->key.index] = false;
		else
			vec_add(choices, func);
	}
}

static struct funcs list_choices(const struct profile *profile, const bool *marks, enum fit fit)
{
	struct table keys = { 0 };
	struct funcs choices = { 0 };

	vec_each_ptr(func, &profile->funcs)
		if (marks[func->key.index] && !is_stub(func) &&
		    table_intern(&keys, KEY(choice_key(func->definition),
					    fit == FIT_EXACTLY ? NULL : shown_name(func))) ==
			    choices.len)
			vec_add(&choices, func);
	table_release(&keys);
	return choices;
}

static void mark_whole_definitions(const struct profile *profile, bool *marks)
{
	vec_each_ptr(func, &profile->funcs)
		marks[func->definition->key.index] |= marks[func->key.index];
	vec_each_ptr(func, &profile->funcs)
		marks[func->key.index] = marks[func->definition->key.index];
}

struct funcs funcs_named(const struct profile *profile, const char *words, const bool *among,
			 bool *marks)
{
	enum fit fit = mark_best(profile, words, among, marks);
	struct funcs choices = list_choices(profile, marks, fit);

	settle_stubs(profile, marks, fit, &choices);
	if (!picks_instantiations(&choices, words))
		mark_whole_definitions(profile, marks);
	return choices;
}

static bool names_no_other(const struct profile *profile, const char *words,
			   const struct func *func)
{
	enum fit fit = fit_of(func, words);

	vec_each_ptr(other, &profile->funcs)
		if (!fit || (other->definition != func->definition && fit_of(other, words) >= fit &&
			     !(is_stub(other) && str_equal(short_name(other), short_name(func)))))
			return false;
	return true;
}

const char *shortest_words(const struct profile *profile, const struct func *func)
{
	const char *shown = shown_name(func),
		   *last = is_lambda(func) ? shown : funcname_last(shown),
		   *home = path_base(text_or(func->file, func->dso->path));
	const char *const choices[] = { last, is_lambda(func) ? shown : funcname_plain(shown),
					intern_printf("%s@%s", last, home),
					intern_printf("%s@%s:%" PRIu64, last, home, func->line) };

	for (size_t i = 0; i < COUNT_OF(choices) && !is_known_by_offset(func); i++)
		if (names_no_other(profile, choices[i], func))
			return choices[i];
	return exact_words(func);
}
