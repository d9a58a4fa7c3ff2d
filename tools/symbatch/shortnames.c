#include "shortnames.h"

#include "common/base/group.h"
#include "common/binary/scopes.h"

struct copy {
	struct place *place;
	uint32_t first, last; /* the lines seen of its entry */
};

static bool is_unplaced(const struct place *place)
{
	return place->symbol && place->file && !place->start_line;
}

static int by_name(const struct copy *a, const struct copy *b)
{
	int order = ORDER(pointer_key(a->place->symbol), pointer_key(b->place->symbol));

	return order ? order : ORDER(pointer_key(a->place->file), pointer_key(b->place->file));
}

static int by_first_line(const void *left, const void *right)
{
	return ORDER(((const struct copy *)left)->first, ((const struct copy *)right)->first);
}

static bool have_one_entry(const struct place *a, const struct place *b)
{
	return a->unit == b->unit && a->entry == b->entry;
}

/* Returns the number of copies from `start` on that have its entry. */
static size_t measure_entry(struct copy *start, size_t count)
{
	uint32_t first = UINT32_MAX, last = 0;
	size_t len = 0;

	for (; len < count && have_one_entry(start[len].place, start->place); len++) {
		first = MIN(first, start[len].place->line ? start[len].place->line : UINT32_MAX);
		last = MAX(last, start[len].place->line);
	}
	for (size_t i = 0; i < len; i++) {
		start[i].first = first;
		start[i].last = last;
	}
	return len;
}

/* Each unit has its own entry for a header's function, so only two in one unit prove two. */
static void part(struct copy *copies, size_t count)
{
	bool several = false;

	for (size_t i = 0; i < count; i += measure_entry(copies + i, count - i))
		several |= i && copies[i].place->unit == copies[i - 1].place->unit;
	qsort(copies, count, sizeof(*copies), by_first_line);
	/* Those whose lines overlap are one function, or instantiations of one. */
	if (!several || copies[count - 1].first == copies[0].first)
		return;
	for (uint32_t i = 0, first = 0, last = 0; i < count && copies[i].last; i++) {
		first = copies[i].first > last ? copies[i].first : first;
		last = MAX(last, copies[i].last);
		copies[i].place->start_line = first;
	}
}

void shortnames_part(struct job *job)
{
	VEC(struct copy) copies = { 0 };

	vec_each(place, &job->places)
		if (place->entry)
			vec_add(&copies, (struct copy){ place });
	vec_rank(copy, &copies, pointer_key(copy->place->symbol), pointer_key(copy->place->file),
		 copy->place->unit, copy->place->entry);
	for (size_t start = 0, end = 0; start < copies.len; start = end) {
		while (end < copies.len && !by_name(&copies.at[start], &copies.at[end]))
			end++;
		part(copies.at + start, end - start);
	}
	vec_release(&copies);
}

static void note_entries(struct place *outermost, const struct scope *scope)
{
	for (size_t level = 1; level < scope->levels.len; level++) {
		Dwarf_Die origin = scopes_origin(scope->levels.at[level]);
		struct place *place = outermost - level;
		/* Offsets start afresh in each .dwo file, so there the skeleton tells the unit. */
		const bool is_split =
			dwarf_cu_getdwarf(origin.cu) != dwarf_cu_getdwarf(scope->unit->cu);

		if (!is_unplaced(place))
			continue;
		place->entry = dwarf_cuoffset(&origin);
		place->unit = is_split ? dwarf_dieoffset(scope->unit)
				       : dwarf_dieoffset(&origin) - place->entry;
	}
}

void shortnames_find(struct symbolizer *symbolizer, const struct binary *debug)
{
	struct scopes scopes = { 0 };

	for (size_t i = 0; i < symbolizer->ends.len && symbolizer->verbose; i++) {
		struct chain chain = symbolizer_answer(symbolizer, symbolizer->questions.at[i]);

		/* Where the holder has a first line, the unit has more than line tables. */
		if (chain.len > 1 && !chain.at[chain.len - 1].start_line &&
		    !chain.at[chain.len - 2].start_line)
			vec_add(&scopes, (struct scope){ symbolizer->questions.at[i], i });
	}
	scopes_find(&scopes, debug);
	vec_each(scope, &scopes)
		if (scope->levels.len == symbolizer_answer(symbolizer, scope->vaddr).len)
			note_entries(
				&symbolizer->places.at[symbolizer->ends.at[scope->question] - 1],
				scope);
	scopes_release(&scopes);
}
