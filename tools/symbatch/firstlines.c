#include "firstlines.h"

#include "common/binary/scopes.h"
#include "common/cost/languages.h"
#include "common/io/path.h"

static bool lacks_first_line(const struct place *place)
{
	const struct language *language = place->start_line ? NULL : language_of_file(place->file);

	return language && language->lacks_first_line;
}

/* 0 if the function starts without a line of its own, and so has the last of the one before. */
static uint32_t line_of_entry(Dwarf_Die *unit, Dwarf_Die *function, const char *file)
{
	Dwarf_Addr entry, address;
	Dwarf_Line *row = dwarf_lowpc(function, &entry) == 0 ? dwarf_getsrc_die(unit, entry) : NULL;
	const char *source = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
	int line;

	return source && text_is(path_base(source), path_base(file)) &&
			       dwarf_lineaddr(row, &address) == 0 && address == entry &&
			       dwarf_lineno(row, &line) == 0
		       ? (uint32_t)line
		       : 0;
}

static struct place *outermost(struct symbolizer *symbolizer, size_t question)
{
	return &symbolizer->places.at[symbolizer->ends.at[question] - 1];
}

void firstlines_find(struct symbolizer *symbolizer, const struct binary *debug)
{
	struct scopes scopes = { 0 };

	for (size_t i = 0; i < symbolizer->ends.len; i++)
		if (symbolizer->ends.at[i] > (i ? symbolizer->ends.at[i - 1] : 0) &&
		    lacks_first_line(outermost(symbolizer, i)))
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	scopes_find(&scopes, debug);
	vec_each(scope, &scopes) {
		struct place *place = outermost(symbolizer, scope->question);

		if (scope->levels.len)
			place->start_line =
				line_of_entry(scope->unit, scope->levels.at, place->file);
	}
	scopes_release(&scopes);
}
