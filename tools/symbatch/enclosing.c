#include "enclosing.h"

#include <dwarf.h>

#include "common/binary/demangle.h"
#include "common/binary/scopes.h"
#include "common/cost/funcname.h"
#include "common/cost/languages.h"
#include "common/io/path.h"

enum { NESTING_MAX = 64, LOCAL_CLASSES_MAX = 8 };

/* The scopes found so far, by the entry of the function. */
struct known {
	struct numbering origins;
	struct strings scopes;
};

static bool is_mangled(const struct place *place)
{
	const struct language *language = language_of_file(place->file);

	return place->symbol &&
	       (symbol_is_mangled(place->symbol) ||
		(language && language->has_symbol && language->has_symbol(str_of(place->symbol))));
}

static bool is_of_scoped_language(const struct place *place)
{
	const struct language *language = language_of_file(place->file);

	return language ? language->lacks_scopes : is_mangled(place) || path_is_cxx(place->file);
}

/* The outermost function is named by its symbol, which seldom leaves anything out. */
static bool is_bare(const struct place *place, bool is_outermost)
{
	return is_outermost ? place->symbol && symbol_lacks_scope(place->symbol)
			    : !is_mangled(place);
}

static bool lacks_a_scope(struct chain chain)
{
	bool has_scopes = false, any_bare = false;

	for (size_t i = 0; i < chain.len && chain.len > 1; i++) {
		has_scopes |= is_of_scoped_language(&chain.at[i]);
		any_bare |= i < chain.len - 1 && is_bare(&chain.at[i], false);
	}
	return (has_scopes && any_bare) || (chain.len && is_bare(&chain.at[chain.len - 1], true));
}

/* Moves to the child that is, or holds, the entry. Entries lie in the file in the tree's order. */
static bool descend(Dwarf_Die *die, Dwarf_Die *entry)
{
	Dwarf_Die next;

	if (dwarf_child(die, die) != 0)
		return false;
	while (dwarf_siblingof(die, &next) == 0 && dwarf_dieoffset(&next) <= dwarf_dieoffset(entry))
		*die = next;
	return true;
}

/* What the entry adds to the names within it, or NULL. */
static const char *part_of(Dwarf_Die *die, Dwarf_Die *within)
{
	const char *name = dwarf_diename(die);

	switch (dwarf_tag(die)) {
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		if (!name)
			return str_starts(str_of(text_or(dwarf_diename(within), "")), "operator()")
				       ? "{lambda}"
				       : NULL;
		return funcname_plain(name);
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_subprogram:
		if (text_is(name, "D main"))
			return "main";
		return name ? funcname_plain(name) : NULL;
	default:
		return NULL;
	}
}

static void add_part(struct buf *scope, const char *part)
{
	if (part)
		buf_printf(scope, "%s%s", scope->len ? "::" : "", part);
}

/* If `outer` only instantiated the entry, which another file defines, that file's module counts. */
static void drop_instantiator(struct buf *scope, Dwarf_Die *outer, Dwarf_Die *entry)
{
	const char *file, *outer_file;
	const struct language *language;

	if (dwarf_tag(outer) != DW_TAG_subprogram)
		return;
	file = dwarf_decl_file(entry);
	outer_file = dwarf_decl_file(outer);
	language = language_of_file(file);
	if (!language || !language->import_roots || !outer_file || text_is(file, outer_file))
		return;
	scope->len = 0;
	language_add_module(scope, language, file);
}

static void add_scope(struct buf *scope, Dwarf_Die entry, size_t depth)
{
	Dwarf_Die die;

	if (!dwarf_diecu(&entry, &die, NULL, NULL) || !descend(&die, &entry))
		return;
	for (size_t i = 0; i < NESTING_MAX && die.addr != entry.addr; i++) {
		Dwarf_Die origin = scopes_origin(die);

		/* A function's body lies apart from its declaration, which has the namespace. */
		if (origin.addr != die.addr && depth < LOCAL_CLASSES_MAX) {
			scope->len = 0;
			add_scope(scope, origin, depth + 1);
		}
		add_part(scope, part_of(&die, &entry));
		drop_instantiator(scope, &die, &entry);
		if (!descend(&die, &entry))
			break;
	}
}

static const char *scope_of(struct known *known, Dwarf_Die copy, const char *symbol)
{
	Dwarf_Die origin = scopes_origin(copy);
	uint32_t index = numbering_intern(&known->origins, pointer_key(origin.addr));
	struct buf scope = { 0 };

	if (index == known->scopes.len) {
		add_scope(&scope, origin, 0);
		/* A Fortran program's symbol is not even its name. */
		if (text_is(symbol, "MAIN__"))
			add_part(&scope, dwarf_diename(&origin));
		vec_add(&known->scopes, scope.len ? intern_buf(&scope) : NULL);
	}
	return known->scopes.at[index];
}

void enclosing_find(struct symbolizer *symbolizer, const struct binary *debug)
{
	struct scopes scopes = { 0 };
	struct known known = { 0 };

	for (size_t i = 0; i < symbolizer->ends.len; i++)
		if (lacks_a_scope(symbolizer_answer(symbolizer, symbolizer->questions.at[i])))
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	scopes_find(&scopes, debug);
	vec_each(scope, &scopes) {
		struct place *outermost =
			&symbolizer->places.at[symbolizer->ends.at[scope->question] - 1];

		if (scope->levels.len != symbolizer_answer(symbolizer, scope->vaddr).len)
			continue;
		for (size_t level = 0; level < scope->levels.len; level++)
			if (is_bare(outermost - level, !level))
				(outermost - level)->scope =
					scope_of(&known, scope->levels.at[level],
						 (outermost - level)->symbol);
	}
	numbering_release(&known.origins);
	vec_release(&known.scopes);
	scopes_release(&scopes);
}
