#include "common/binary/scopes.h"

#include <dwarf.h>

#include "common/io/path.h"

enum { NESTING_MAX = 256, LINKS_MAX = 8 };

struct search {
	struct scopes *scopes;
	uint64_t first_code;
	Dwarf_Die *unit;
};

uint64_t scopes_first_code(const struct binary *debug)
{
	uint64_t first = UINT64_MAX;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(debug->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
			first = MIN(first, header.sh_addr);
	return first;
}

Dwarf_Die scopes_origin(Dwarf_Die die)
{
	Dwarf_Attribute link;

	for (int links = 0; links < LINKS_MAX; links++)
		if (!dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &link), &die) &&
		    !dwarf_formref_die(dwarf_attr(&die, DW_AT_specification, &link), &die))
			break;
	return die;
}

const char *scopes_symbol(Dwarf_Die *die)
{
	static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
	Dwarf_Attribute attribute;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *name =
			dwarf_formstring(dwarf_attr_integrate(die, names[i], &attribute));

		if (name)
			return intern_text(name);
	}
	return NULL;
}

/* A walk over the scopes whose addresses an entry covers. */
struct coverage {
	Dwarf_Die *die;
	ptrdiff_t next_range;
	Dwarf_Addr base, end;
	size_t next_scope;
};

static struct scope *next_covered(const struct search *search, struct coverage *walk)
{
	const struct scopes *scopes = search->scopes;
	Dwarf_Addr start;

	while (walk->next_scope == scopes->len || scopes->at[walk->next_scope].vaddr >= walk->end) {
		walk->next_range =
			dwarf_ranges(walk->die, walk->next_range, &walk->base, &start, &walk->end);
		if (walk->next_range <= 0)
			return NULL;
		walk->next_scope = start < search->first_code
					   ? scopes->len
					   : vec_count_leading(scope, scopes, scope->vaddr < start);
	}
	return &scopes->at[walk->next_scope++];
}

/* The first unit that has a function at an address keeps it. */
static bool claim_for_unit(struct search *search, Dwarf_Die *unit)
{
	struct coverage walk = { unit };

	search->unit = NULL;
	for (struct scope *scope; (scope = next_covered(search, &walk));) {
		if (scope->levels.len)
			continue;
		if (!search->unit)
			search->unit = arena_copy(&search->scopes->arena, unit, sizeof(*unit));
		scope->unit = search->unit;
	}
	return search->unit;
}

static struct levels levels_with(struct arena *arena, struct levels callers, const Dwarf_Die *die)
{
	struct levels levels = { arena_alloc(arena, (callers.len + 1) * sizeof(*die)),
				 callers.len + 1 };

	for (size_t i = 0; i < levels.len; i++)
		levels.at[i] = i < callers.len ? callers.at[i] : *die;
	return levels;
}

/* The first function to claim one of its caller's addresses keeps it. Empty if it got none. */
static struct levels claim(const struct search *search, Dwarf_Die *die, struct levels callers)
{
	struct coverage walk = { die };
	struct levels levels = { 0 };

	for (struct scope *scope; (scope = next_covered(search, &walk));) {
		if (scope->unit != search->unit || scope->levels.at != callers.at)
			continue;
		if (!levels.len)
			levels = levels_with(&search->scopes->arena, callers, die);
		scope->levels = levels;
	}
	return levels;
}

/* Leaves out the commonest of the entries that cannot. */
static bool may_hold_code(Dwarf_Die *die, int tag)
{
	return dwarf_haschildren(die) > 0 && tag != DW_TAG_call_site &&
	       tag != DW_TAG_GNU_call_site && tag != DW_TAG_subroutine_type &&
	       tag != DW_TAG_array_type;
}

/* A lambda's own code is described inside the function that defines it, so none can be skipped. */
static void visit_children(const struct search *search, Dwarf_Die *parent, struct levels callers,
			   size_t nesting)
{
	struct levels levels;
	Dwarf_Die die;

	for (int rc = nesting < NESTING_MAX ? dwarf_child(parent, &die) : -1; rc == 0;
	     rc = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			visit_children(search, &die, claim(search, &die, (struct levels){ 0 }),
				       nesting + 1);
		else if (tag != DW_TAG_inlined_subroutine && may_hold_code(&die, tag))
			visit_children(search, &die, callers, nesting + 1);
		else if (tag == DW_TAG_inlined_subroutine && callers.len &&
			 (levels = claim(search, &die, callers)).len)
			visit_children(search, &die, levels, nesting + 1);
	}
}

static int by_address(const void *left, const void *right)
{
	return ORDER(((const struct scope *)left)->vaddr, ((const struct scope *)right)->vaddr);
}

const char *scopes_dwo_name(Dwarf_Die *unit)
{
	Dwarf_Attribute name;

	return dwarf_attr(unit, DW_AT_dwo_name, &name) ||
			       dwarf_attr(unit, DW_AT_GNU_dwo_name, &name)
		       ? dwarf_formstring(&name)
		       : NULL;
}

static const char *path_from(const char *folder, const char *path)
{
	return path[0] == '/' ? path : path_join(folder, path);
}

/* libdw opens whatever is at these two places, and would wait for ever on a FIFO. */
static bool is_safe_to_open(const struct binary *debug, Dwarf_Die *unit, const char *dwo)
{
	const char *beside = path_folder(text_or(path_real(debug->path), debug->path)),
		   *built = dwarf_formstring(
			   dwarf_attr(unit, DW_AT_comp_dir, &(Dwarf_Attribute){ 0 }));
	const char *places[] = { path_from(beside, dwo),
				 path_from(path_from(beside, text_or(built, ".")), dwo) };
	struct stat info;

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (stat(places[i], &info) == 0 && !S_ISREG(info.st_mode))
			return false;
	return true;
}

static void visit_unit(const struct search *search, const struct binary *debug)
{
	const char *dwo = scopes_dwo_name(search->unit);
	struct coverage walk = { search->unit };
	Dwarf_Die split = { 0 };

	if (dwo && is_safe_to_open(debug, search->unit, dwo))
		dwarf_cu_info(search->unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	for (struct scope *scope; dwo && !split.addr && (scope = next_covered(search, &walk));)
		scope->lacks_dwo = true;
	visit_children(search, split.addr ? &split : search->unit, (struct levels){ 0 }, 0);
}

void scopes_find(struct scopes *scopes, const struct binary *debug)
{
	struct search search = { scopes };
	Dwarf_Die unit;

	if (!scopes->len || debug->needs_binutils ||
	    !(scopes->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL)))
		return;
	search.first_code = scopes_first_code(debug);
	vec_sort(scopes, by_address);
	for (Dwarf_CU *at = NULL;
	     dwarf_get_units(scopes->dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
		if (claim_for_unit(&search, &unit))
			visit_unit(&search, debug);
}

bool scopes_are_split(const struct binary *debug)
{
	Dwarf *dwarf = binary_section(debug, ".debug_addr", &(GElf_Shdr){ 0 })
			       ? dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL)
			       : NULL;
	uint8_t type = 0;

	for (Dwarf_CU *at = NULL; dwarf && type != DW_UT_skeleton &&
				  dwarf_get_units(dwarf, at, &at, NULL, &type, NULL, NULL) == 0;)
		continue;
	dwarf_end(dwarf);
	return type == DW_UT_skeleton;
}

void scopes_unpack(const struct binary *debug)
{
	/* The unpacked sections stay with the ELF file. */
	if (!debug->needs_binutils)
		dwarf_end(dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL));
}

void scopes_release(struct scopes *scopes)
{
	arena_release(&scopes->arena);
	dwarf_end(scopes->dwarf);
	vec_release(scopes);
}
