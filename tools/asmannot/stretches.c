#include "stretches.h"

#include <dwarf.h>

enum { NESTING_MAX = 256 };

static bool has_code_in(Dwarf_Die *unit, uint64_t from, uint64_t to)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;)
		if (start < to && end > from)
			return true;
	return false;
}

static void add_edges(struct stretches *stretches, uint64_t start, uint64_t end)
{
	vec_add(&stretches->edges, start);
	vec_add(&stretches->edges, end);
}

/* These return false if they could not read everything. */
static bool add_ranges(struct stretches *stretches, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0)
		add_edges(stretches, start, end);
	return next == 0;
}

static bool add_functions(struct stretches *stretches, Dwarf_Die *parent, size_t nesting)
{
	Dwarf_Die die;
	int rc = nesting < NESTING_MAX ? dwarf_child(parent, &die) : -1;

	for (; rc == 0; rc = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
		     !add_ranges(stretches, &die)) ||
		    !add_functions(stretches, &die, nesting + 1))
			return false;
	}
	return rc > 0;
}

static bool add_unit(struct stretches *stretches, const struct binary *debug, Dwarf_Die *unit)
{
	struct line_rows rows = { 0 };
	Dwarf_Die split = { 0 };
	uint8_t type;

	/* libdw does not look for a skeleton's other half in a .dwp file, as the symbolizer does.
	 */
	if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
	    (type == DW_UT_skeleton && !split.addr))
		return false;
	sequences_read(&rows, debug, unit);
	vec_each(row, &rows)
		vec_add(&stretches->rows, *row);
	vec_release(&rows);
	return add_ranges(stretches, unit) &&
	       add_functions(stretches, split.addr ? &split : unit, 0);
}

/* Where functions were folded or discarded, rows overlap, and any of them may be the answer. */
static void separate_overlaps(struct stretches *stretches)
{
	uint64_t reach = 0;

	vec_each(row, &stretches->rows) {
		if (row->start < reach ||
		    (row != vec_last(&stretches->rows) && row->end > row[1].start))
			add_edges(stretches, row->start, row->end);
		reach = MAX(reach, row->end);
	}
}

static int by_value(const void *left, const void *right)
{
	return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

void stretches_find(struct stretches *stretches, const struct binary *debug, uint64_t start,
		    uint64_t end)
{
	Dwarf *dwarf =
		debug->needs_binutils ? NULL : dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
	bool whole = dwarf;
	Dwarf_Die unit;

	for (Dwarf_CU *at = NULL;
	     whole && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
		whole = !has_code_in(&unit, start, end) || add_unit(stretches, debug, &unit);
	dwarf_end(dwarf);
	if (!whole)
		stretches->edges.len = stretches->rows.len = 0;
	sequences_sort(&stretches->rows);
	separate_overlaps(stretches);
	vec_sort(&stretches->edges, by_value);
}

uint64_t stretches_stand_in(struct stretches *stretches, uint64_t vaddr)
{
	size_t count = vec_count_leading(next, &stretches->rows, next->start <= vaddr);
	const struct line_row *row = count ? &stretches->rows.at[count - 1] : NULL;
	size_t stretch = vec_count_leading(edge, &stretches->edges, *edge <= vaddr);

	if (!row || vaddr >= row->end)
		return vaddr;
	return *group_of(&stretches->firsts, KEY(stretch, pair_key(row->file, row->line)), vaddr);
}
