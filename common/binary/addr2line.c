/*
 * A fault of addr2line's (binutils 2.40 has it). A DWARF 5 line sequence starts in file 1, but it
 * names file 0, so a header's lines land in the file that included it. libdw knows which file it
 * is.
 */
#include "common/binary/addr2line.h"

#include <elfutils/libdw.h>

#include "common/binary/reread.h"

struct question {
	uint64_t vaddr;
	struct place *innermost;
};

NAMED_VEC(questions, struct question);

static int by_address(const void *left, const void *right)
{
	return ORDER(((const struct question *)left)->vaddr,
		     ((const struct question *)right)->vaddr);
}

static size_t first_from(const struct questions *questions, uint64_t vaddr)
{
	return vec_count_leading(question, questions, question->vaddr < vaddr);
}

static void correct(Dwarf_Die *unit, const struct question *question)
{
	Dwarf_Line *line = dwarf_getsrc_die(unit, question->vaddr);
	struct place *place = question->innermost;
	const char *file;
	Dwarf_Files *files;
	size_t index;
	int number;

	if (!line || dwarf_line_file(line, &files, &index) != 0 || index != 1 ||
	    dwarf_lineno(line, &number) != 0 || (uint32_t)number != place->line)
		return;
	file = dwarf_filesrc(files, index, NULL, NULL);
	if (!file || text_is(dwarf_filesrc(files, 0, NULL, NULL), file))
		return;
	place->file = reread_path(unit, file);
}

static void correct_unit(Dwarf_Die *unit, const struct questions *questions)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;)
		for (size_t i = first_from(questions, start);
		     start && i < questions->len && questions->at[i].vaddr < end; i++)
			correct(unit, &questions->at[i]);
}

void addr2line_correct(struct symbolizer *symbolizer, const struct binary *debug)
{
	bool affected = symbolizer->gnu && symbolizer->task.satisfied && debug->type != ET_REL;
	Dwarf *dwarf = affected ? dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL) : NULL;
	struct questions questions = { 0 };
	Dwarf_Half version;
	Dwarf_Die unit;

	if (!dwarf)
		return;
	for (size_t i = 0; i < symbolizer->ends.len; i++)
		vec_add(&questions,
			(struct question){
				symbolizer->questions.at[i],
				&symbolizer->places.at[i ? symbolizer->ends.at[i - 1] : 0] });
	vec_sort(&questions, by_address);
	for (Dwarf_CU *at = NULL;
	     dwarf_get_units(dwarf, at, &at, &version, NULL, &unit, NULL) == 0;)
		if (version == 5)
			correct_unit(&unit, &questions);
	vec_release(&questions);
	dwarf_end(dwarf);
}
