#include "doubts.h"

#include <dwarf.h>

#include "common/binary/demangle.h"
#include "common/binary/reread.h"
#include "common/cost/funcname.h"

/* Libraries give one function many names, such as malloc and __libc_malloc. */
static bool may_be_twins(const char *a, const char *b)
{
	if (symbol_is_mangled(a) && symbol_is_mangled(b))
		return funcname_label(demangle(a)) != funcname_label(demangle(b));
	return (symbol_is_mangled(a) || a[0] != '_') && (symbol_is_mangled(b) || b[0] != '_') &&
	       !strchr(a, '@') && !strchr(b, '@') && demangle(a) != demangle(b);
}

static void gather_defined(Dwarf *dwarf, struct numbering *defined)
{
	Dwarf_Die unit, split, die;

	for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, &split) == 0;)
		for (int rc = dwarf_child(split.addr ? &split : &unit, &die); rc == 0;
		     rc = dwarf_siblingof(&die, &die))
			if (dwarf_tag(&die) == DW_TAG_subprogram &&
			    !dwarf_hasattr(&die, DW_AT_declaration) && scopes_symbol(&die))
				numbering_intern(defined,
						 pointer_key(demangle(scopes_symbol(&die))));
}

/* A second name in C may be a mere alias, which has no definition of its own. */
static bool is_function(const char *name, Dwarf *dwarf, struct numbering *defined)
{
	if (symbol_is_mangled(name) || !dwarf)
		return symbol_is_mangled(name);
	if (numbering_find(defined, 0) == NO_INDEX) {
		numbering_intern(defined, 0);
		gather_defined(dwarf, defined);
	}
	return numbering_find(defined, pointer_key(demangle(name))) != NO_INDEX;
}

static size_t first_alias(const struct symtab *symtab, const struct symbol *symbol)
{
	return vec_count_leading(alias, &symtab->aliases, alias->start < symbol->start);
}

/* The C library's way, as in pread, pread64 and __pread64. Its large debug file stays unread. */
static bool has_reserved_alias(const struct symtab *symtab, const struct symbol *symbol)
{
	for (size_t i = first_alias(symtab, symbol);
	     i < symtab->aliases.len && symtab->aliases.at[i].start == symbol->start; i++)
		if (str_starts(str_of(symtab->aliases.at[i].name), "__"))
			return !symbol_is_mangled(symbol->name);
	return false;
}

/*
 * A function other than `name` with the symbol's code, or NULL. Without `defined`, one that may be
 * so.
 */
static const char *twin_of(const struct symtab *symtab, const struct symbol *symbol,
			   const char *name, Dwarf *dwarf, struct numbering *defined)
{
	for (size_t i = first_alias(symtab, symbol);
	     i < symtab->aliases.len && symtab->aliases.at[i].start == symbol->start; i++) {
		const struct symbol *alias = &symtab->aliases.at[i];
		const char *other = alias->name == name ? symbol->name : alias->name;

		if (alias->size == symbol->size && may_be_twins(name, other) &&
		    (!defined ||
		     (is_function(name, dwarf, defined) && is_function(other, dwarf, defined))))
			return other;
	}
	return NULL;
}

/* Of the symbol's names, the one that the debug information describes. */
static const char *described_name(const struct symtab *symtab, const struct symbol *symbol,
				  const struct scope *scope)
{
	const char *described =
		scope->levels.len ? demangle(scopes_symbol(scope->levels.at)) : NULL;
	const char *best = symbol->name;

	for (size_t i = first_alias(symtab, symbol);
	     described && i < symtab->aliases.len && symtab->aliases.at[i].start == symbol->start;
	     i++) {
		const char *name = symtab->aliases.at[i].name;

		/* A static C++ function is described by its bare name. */
		if (demangle(name) == described || (funcname_last(demangle(name)) == described &&
						    funcname_last(demangle(best)) != described))
			best = name;
	}
	return best;
}

static void find_folded(struct job *job, struct doubt *doubts)
{
	const struct symtab *symtab = &job->image.symbols;
	struct numbering defined = { 0 };
	struct scopes scopes = { 0 };

	for (size_t i = 0; i < job->symbolizer->ends.len && symtab->aliases.len; i++) {
		uint64_t vaddr = job->symbolizer->questions.at[i];
		const struct symbol *symbol = symtab_find(symtab, vaddr);

		if (symbol && !has_reserved_alias(symtab, symbol) &&
		    twin_of(symtab, symbol, symbol->name, NULL, NULL))
			vec_add(&scopes, (struct scope){ vaddr, i });
	}
	scopes_find(&scopes, job->image.files.debug);
	reread(job->symbolizer, &scopes, job->image.files.debug);
	vec_each(scope, &scopes) {
		const struct symbol *symbol = symtab_find(symtab, scope->vaddr);
		struct doubt *doubt = &doubts[scope->question];

		doubt->name = described_name(symtab, symbol, scope);
		doubt->twin = twin_of(symtab, symbol, doubt->name, scopes.dwarf, &defined);
	}
	numbering_release(&defined);
	scopes_release(&scopes);
}

/* Without its .dwo, a unit gives lines, but no functions: neither first lines nor inlined calls. */
static void find_missing_dwo(const struct job *job, struct doubt *doubts)
{
	const struct symbolizer *symbolizer = job->symbolizer;
	struct scopes scopes = { 0 };

	if (symbolizer->gnu ||
	    !binary_section(job->image.files.debug, ".debug_addr", &(GElf_Shdr){ 0 }))
		return;
	for (size_t i = 0; i < symbolizer->ends.len; i++) {
		struct chain chain = symbolizer_answer(symbolizer, symbolizer->questions.at[i]);

		if (chain.len == 1 && chain.at->line && !chain.at->start_line)
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	}
	scopes_find(&scopes, job->image.files.debug);
	vec_each(scope, &scopes)
		if (scope->unit && !scope->levels.len)
			doubts[scope->question].lost_dwo =
				reread_path(scope->unit, scopes_dwo_name(scope->unit));
	scopes_release(&scopes);
}

void doubts_find(struct job *job, struct doubt *doubts)
{
	find_folded(job, doubts);
	find_missing_dwo(job, doubts);
}

void doubts_rename(struct job *job)
{
	vec_each(answer, &job->answers) {
		struct symbol *symbol =
			answer->doubt.name ? symtab_find(&job->image.symbols, answer->vaddr) : NULL;

		if (symbol)
			symbol->name = answer->doubt.name;
	}
}

enum reason doubts_at(const struct job *job, uint64_t vaddr)
{
	const struct answer *answer = job_answer(job, vaddr);

	if (answer && answer->doubt.twin)
		return REASON_FOLDED;
	return answer && answer->doubt.lost_dwo ? REASON_NO_DWO : REASON_NONE;
}

const char *doubts_warning(const struct job *job, enum reason reason)
{
	vec_each(answer, &job->answers) {
		if (reason == REASON_FOLDED && answer->doubt.twin)
			return intern_printf(
				"identical functions were folded into one, such as %s, "
				"whose cost includes that of %s",
				demangle(answer->doubt.name), demangle(answer->doubt.twin));
		if (reason == REASON_NO_DWO && answer->doubt.lost_dwo)
			return intern_printf(
				"%s is missing or of another build, so inlined functions "
				"are not shown; restore it, or put the package at %s.dwp",
				answer->doubt.lost_dwo, text_or(job->bin.binary, job->bin.debug));
	}
	return NULL;
}
