#include "lambdas.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define ASYNC_BODY "{async_fn#"
enum { NESTING_MAX = 256, LINKS_MAX = 8 };

struct lambda {
	uint64_t vaddr;
	size_t level; /* 0 for the function that holds the address, 1 for what it inlines */
	struct place *place;
};

struct lambdas {
	struct lambda *at;
	size_t len, cap;
};

static bool is_unplaced_lambda(const struct place *place)
{
	struct str symbol = interned_bytes(place->start_line ? NULL : place->symbol);

	return str_starts(symbol, "operator()") ||
	       (str_starts(symbol, "_ZZ") && str_has(symbol, "_cl"));
}

/* In Rust's two manglings. */
static bool is_closure(const struct place *place)
{
	struct str symbol = interned_bytes(place->symbol);

	return str_has(symbol, "closure$u7d$$u7d$17h") || str_starts(symbol, "_RNC");
}

const char *async_fn_name(const char *body)
{
	return intern(
		str_first(str_of(body), MIN(str_find_last(str_of(body), "::{"), strlen(body))));
}

static bool follow(Dwarf_Die *die, unsigned link)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, link, &attribute), die);
}

/* The line of the type that the first parameter points to, or 0. */
static uint32_t closure_line(Dwarf_Die die)
{
	int line = 0;

	for (int links = 0; links < LINKS_MAX && (follow(&die, DW_AT_abstract_origin) ||
						  follow(&die, DW_AT_specification));)
		links++;
	if (dwarf_child(&die, &die) != 0)
		return 0;
	while (dwarf_tag(&die) != DW_TAG_formal_parameter)
		if (dwarf_siblingof(&die, &die) != 0)
			return 0;
	for (int links = 0; links < LINKS_MAX && follow(&die, DW_AT_type);)
		links++;
	return dwarf_tag(&die) == DW_TAG_structure_type && !dwarf_hasattr(&die, DW_AT_name) &&
			       dwarf_decl_line(&die, &line) == 0
		       ? (uint32_t)line
		       : 0;
}

static void describe(struct place *place, Dwarf_Die *die)
{
	if (is_closure(place))
		place->is_async_body =
			str_starts(str_of(text_or(dwarf_diename(die), "")), ASYNC_BODY);
	else
		place->start_line = closure_line(*die);
}

/* Places the lambdas at that level of the code. Returns true if it holds any, at any level. */
static bool visit_code(Dwarf_Die *die, size_t level, const struct lambdas *lambdas)
{
	Dwarf_Addr base, start, end;
	bool any = false;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		for (size_t i = vec_count_leading(lambda, lambdas, lambda->vaddr < start);
		     start && i < lambdas->len && lambdas->at[i].vaddr < end; i++) {
			if (lambdas->at[i].level == level)
				describe(lambdas->at[i].place, die);
			any = true;
		}
	}
	return any;
}

/* A lambda's own code is described inside the function that defines it, so none can be skipped. */
static void visit_children(Dwarf_Die *parent, size_t level, size_t nesting,
			   const struct lambdas *lambdas)
{
	Dwarf_Die die;

	for (int rc = nesting < NESTING_MAX ? dwarf_child(parent, &die) : -1; rc == 0;
	     rc = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram) {
			visit_code(&die, 0, lambdas);
			visit_children(&die, 0, nesting + 1, lambdas);
		} else if (tag != DW_TAG_inlined_subroutine) {
			visit_children(&die, level, nesting + 1, lambdas);
		} else if (visit_code(&die, level + 1, lambdas)) {
			visit_children(&die, level + 1, nesting + 1, lambdas);
		}
	}
}

static int by_address(const void *left, const void *right)
{
	return ORDER(((const struct lambda *)left)->vaddr, ((const struct lambda *)right)->vaddr);
}

/* Spares Rust programs without an async fn the walk. Compressed names would have to be unpacked. */
static bool may_have_async(const struct binary *debug)
{
	GElf_Shdr header;
	Elf_Scn *section = binary_section(debug, ".debug_str", &header);
	const Elf_Data *names = section ? elf_getdata(section, NULL) : NULL;

	return names && names->d_buf &&
	       ((header.sh_flags & SHF_COMPRESSED) ||
		str_has((struct str){ names->d_buf, names->d_size }, ASYNC_BODY));
}

static bool is_worth_walking(const struct lambdas *lambdas, const struct binary *debug)
{
	vec_each(lambda, lambdas)
		if (!is_closure(lambda->place))
			return true;
	return lambdas->len && may_have_async(debug);
}

static struct lambdas gather(const struct symbolizer *symbolizer)
{
	struct lambdas lambdas = { 0 };

	for (size_t i = 0, at = 0; i < symbolizer->ends.len && symbolizer->task.satisfied; i++)
		for (; at < symbolizer->ends.at[i]; at++)
			if (is_unplaced_lambda(&symbolizer->places.at[at]) ||
			    is_closure(&symbolizer->places.at[at]))
				vec_add(&lambdas, (struct lambda){ symbolizer->questions.at[i],
								   symbolizer->ends.at[i] - 1 - at,
								   &symbolizer->places.at[at] });
	vec_sort(&lambdas, by_address);
	return lambdas;
}

void lambdas_place(struct symbolizer *symbolizer, const struct binary *debug)
{
	struct lambdas lambdas = gather(symbolizer);
	Dwarf *dwarf = is_worth_walking(&lambdas, debug) && !debug->needs_binutils
			       ? dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL)
			       : NULL;
	Dwarf_Die unit;

	for (Dwarf_CU *at = NULL;
	     dwarf && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
		if (visit_code(&unit, SIZE_MAX, &lambdas))
			visit_children(&unit, 0, 0, &lambdas);
	dwarf_end(dwarf);
	vec_release(&lambdas);
}
