#include "common/binary/reread.h"

#include <dwarf.h>

#include "common/binary/places.h"
#include "common/io/path.h"

const char *reread_path(Dwarf_Die *unit, const char *file)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (!file)
		return NULL;
	return path_normalize(str_of(file[0] == '/' || !folder || path_is_under(file, folder)
					     ? file
					     : path_join(folder, file)));
}

static void add_places(struct symbolizer *symbolizer, struct places *places,
		       const struct scope *scope)
{
	size_t count = MIN(scope->levels.len, INLINE_MAX_DEPTH);
	struct place place = places_innermost(places, scope);

	if (!count)
		vec_add(&symbolizer->places, place);
	while (count--) {
		Dwarf_Die *die = &scope->levels.at[count];

		place.symbol = scopes_symbol(die);
		/* To match the answers that stay: addr2line gives no first lines. */
		if (symbolizer->verbose) {
			place.start_line = places_first_line(die);
			place.start_file = reread_path(scope->unit, dwarf_decl_file(die));
		}
		vec_add(&symbolizer->places, place);
		place = places_call(places, scope, count);
	}
}

void reread(struct symbolizer *symbolizer, struct scopes *scopes, const struct binary *debug)
{
	struct places places = { debug };
	struct symbolizer old = *symbolizer;
	struct span {
		size_t start, end;
	} * spans;

	if (!scopes->dwarf)
		return;
	places_order(scopes);
	/* The new chains go after the old ones, and then each question's is copied into order. */
	spans = allocate(symbolizer->ends.len, sizeof(*spans));
	for (size_t i = 0; i < symbolizer->ends.len; i++)
		spans[i] = (struct span){ i ? spans[i - 1].end : 0, symbolizer->ends.at[i] };
	vec_each(scope, scopes) {
		spans[scope->question].start = old.places.len;
		add_places(&old, &places, scope);
		spans[scope->question].end = old.places.len;
	}
	memset(&symbolizer->places, 0, sizeof(symbolizer->places));
	for (size_t i = 0; i < symbolizer->ends.len; i++) {
		for (size_t at = spans[i].start; at < spans[i].end; at++)
			vec_add(&symbolizer->places, old.places.at[at]);
		symbolizer->ends.at[i] = (uint32_t)symbolizer->places.len;
	}
	vec_release(&old.places);
	places_release(&places);
	dispose(spans);
}

/*
 * Spares unpacking all of a compressed file, such as libc's, only to find nothing. In a 64-bit
 * file .debug_aranges is pairs of start and length, and its headers pass for very high starts.
 */
static bool index_shows_none(const struct binary *debug, uint64_t first_code)
{
	GElf_Shdr header;
	Elf_Scn *section = binary_section(debug, ".debug_aranges", &header);
	uint64_t pair[2];
	Elf_Data *data;

	if (!section || !(header.sh_flags & SHF_COMPRESSED) ||
	    gelf_getclass(debug->elf) != ELFCLASS64 || elf_compress(section, 0, 0) < 0 ||
	    !(data = elf_getdata(section, NULL)))
		return false;
	for (size_t at = 0; at + sizeof(pair) <= data->d_size; at += sizeof(pair)) {
		memcpy(pair, (const char *)data->d_buf + at, sizeof(pair));
		if (pair[0] < first_code && pair[1] > first_code - pair[0])
			return false;
	}
	return true;
}

/* How far the debug information of discarded code reaches. */
static uint64_t discarded_end(const struct binary *debug)
{
	uint64_t first_code = scopes_first_code(debug), reach = 0;
	Dwarf *dwarf = debug->needs_binutils || index_shows_none(debug, first_code)
			       ? NULL
			       : dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
	Dwarf_Addr base, start, end;
	Dwarf_Die unit;

	for (Dwarf_CU *at = NULL;
	     dwarf && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;) {
		bool emptied = false;
		struct line_rows rows = { 0 };

		for (ptrdiff_t next = 0;
		     (next = dwarf_ranges(&unit, next, &base, &start, &end)) > 0;) {
			reach = start < first_code ? MAX(reach, end) : reach;
			emptied |= start < first_code && start == end;
		}
		/* In DWARF 4 the linker may empty the range, and only the lines tell its length. */
		if (emptied)
			sequences_read(&rows, debug, &unit);
		vec_each(row, &rows)
			reach = row->sequence_start < first_code ? MAX(reach, row->end) : reach;
		sequences_release(&rows);
	}
	dwarf_end(dwarf);
	return reach;
}

void reread_discarded(struct symbolizer *symbolizer, const struct binary *debug)
{
	uint64_t end =
		symbolizer->task.satisfied && symbolizer->ends.len ? discarded_end(debug) : 0;
	struct scopes scopes = { 0 };

	for (size_t i = 0; i < symbolizer->ends.len; i++)
		if (symbolizer->questions.at[i] < end)
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	scopes_find(&scopes, debug);
	reread(symbolizer, &scopes, debug);
	scopes_release(&scopes);
}
