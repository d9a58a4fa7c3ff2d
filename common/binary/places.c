#include "common/binary/places.h"

#include <dwarf.h>

static int by_unit(const void *left, const void *right)
{
	const struct scope *a = left, *b = right;

	return a->unit != b->unit ? ORDER(pointer_key(a->unit), pointer_key(b->unit))
				  : ORDER(a->vaddr, b->vaddr);
}

void places_order(struct scopes *scopes)
{
	vec_sort(scopes, by_unit);
}

static uint32_t number_of(Dwarf_Attribute *attribute)
{
	Dwarf_Word value;

	return dwarf_formudata(attribute, &value) == 0 && value <= INT32_MAX ? (uint32_t)value : 0;
}

uint32_t places_first_line(Dwarf_Die *function)
{
	return number_of(dwarf_attr_integrate(function, DW_AT_decl_line, &(Dwarf_Attribute){ 0 }));
}

/* Keeps the rows of code that the linker did not discard. */
static void read_unit(struct places *places, Dwarf_Die *unit)
{
	struct line_rows *rows = &places->rows;
	uint64_t first_code, reach = 0;

	if (places->unit == unit)
		return;
	places->unit = unit;
	first_code = scopes_first_code(places->debug);
	sequences_read(rows, places->debug, unit);
	places->reach.len = places->paths.len = 0;
	vec_each(row, rows) {
		if (row->sequence_start < first_code || row->end <= row->start)
			continue;
		rows->at[places->reach.len] = *row;
		vec_add(&places->reach, reach = MAX(reach, row->end));
	}
	rows->len = places->reach.len;
	vec_extend(&places->paths, rows->table.files.len);
}

static const char *path_at(struct places *places, uint32_t number)
{
	if (number >= places->paths.len)
		return NULL;
	if (!places->paths.at[number])
		places->paths.at[number] = linetable_path(&places->rows.table.files.at[number]);
	return places->paths.at[number];
}

/* Folded functions have a sequence each. A function's own is the next after its first line. */
static bool is_nearer(const struct line_row *row, const struct line_row *other,
		      const struct scope *scope)
{
	uint32_t first_line = scope->levels.len ? places_first_line(scope->levels.at) : 0;

	return row->sequence_line - first_line < other->sequence_line - first_line;
}

struct place places_innermost(struct places *places, const struct scope *scope)
{
	const struct line_row *best = NULL;

	if (!scope->unit)
		return (struct place){ 0 };
	read_unit(places, scope->unit);
	for (size_t i = vec_count_leading(row, &places->rows, row->start <= scope->vaddr);
	     i-- && places->reach.at[i] > scope->vaddr;) {
		const struct line_row *row = &places->rows.at[i];

		if (scope->vaddr < row->end && (!best || is_nearer(row, best, scope)))
			best = row;
	}
	return best ? (struct place){ .file = path_at(places, best->file),
				      .line = best->line,
				      .column = best->column }
		    : (struct place){ 0 };
}

struct place places_call(struct places *places, const struct scope *scope, size_t level)
{
	Dwarf_Die *die = &scope->levels.at[level];
	Dwarf_Attribute value;

	read_unit(places, scope->unit);
	return (struct place){ .file = path_at(places,
					       number_of(dwarf_attr(die, DW_AT_call_file, &value))),
			       .line = number_of(dwarf_attr(die, DW_AT_call_line, &value)),
			       .column = number_of(dwarf_attr(die, DW_AT_call_column, &value)) };
}

void places_release(struct places *places)
{
	sequences_release(&places->rows);
	vec_release(&places->reach);
	vec_release(&places->paths);
}
