#include "lambdas.h"

#include <dwarf.h>

#include "common/binary/scopes.h"

#define ASYNC_BODY "{async_fn#"
enum { LINKS_MAX = 8 };

static bool is_unplaced_lambda(const struct place *place)
{
	struct str symbol = text_bytes(place->start_line ? NULL : place->symbol);

	return str_starts(symbol, "operator()") ||
	       (str_starts(symbol, "_ZZ") && str_has(symbol, "_cl"));
}

/* In Rust's two manglings. */
static bool is_closure(const struct place *place)
{
	struct str symbol = text_bytes(place->symbol);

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

	die = scopes_origin(die);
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

static bool needs_describing(const struct place *place)
{
	return is_unplaced_lambda(place) || is_closure(place);
}

static struct scopes gather(const struct symbolizer *symbolizer, const struct binary *debug)
{
	struct scopes scopes = { 0 };
	bool any_lambda = false;

	for (size_t i = 0, at = 0; i < symbolizer->ends.len; i++) {
		bool any = false;

		for (; at < symbolizer->ends.at[i]; at++) {
			any |= needs_describing(&symbolizer->places.at[at]);
			any_lambda |= is_unplaced_lambda(&symbolizer->places.at[at]);
		}
		if (any)
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	}
	if (scopes.len && !any_lambda && !may_have_async(debug))
		scopes.len = 0;
	return scopes;
}

void lambdas_place(struct symbolizer *symbolizer, const struct binary *debug)
{
	struct scopes scopes = gather(symbolizer, debug);

	scopes_find(&scopes, debug);
	vec_each(scope, &scopes) {
		size_t count = symbolizer_answer(symbolizer, scope->vaddr).len;
		struct place *outermost =
			&symbolizer->places.at[symbolizer->ends.at[scope->question] - 1];

		for (size_t level = 0; level < MIN(count, scope->levels.len); level++)
			if (needs_describing(outermost - level))
				describe(outermost - level, &scope->levels.at[level]);
	}
	scopes_release(&scopes);
}
