/*
 * The frames of perf script text, known by symbol and offset. The text has no build ids, so the
 * low bits of its addresses, which no loader changes, must agree with the binary. See batch.h.
 */
#include "batch.h"
#include "common/binary/demangle.h"
#include "common/binary/elfsyms.h"
#include "common/cost/funcname.h"

enum { PAGE_BYTES = 4096, MISFITS_ONE_IN = 10 };

/* Every symbol of a binary, aliases too, listed by the low bits of its start. */
struct page_index {
	struct symtab all;
	uint32_t first[PAGE_BYTES], *next; /* index + 1, or 0 */
};

void keyed_add(struct job *job, const struct sym *sym)
{
	uint32_t index = numbering_intern(&job->keys, sym->start);
	struct keyed *keyed;

	if (index == job->keyed.len)
		vec_add(&job->keyed, (struct keyed){ .vaddr = NONE });
	keyed = &job->keyed.at[index];
	if (keyed->syms.len < INLINE_MAX_DEPTH &&
	    (sym->depth == keyed->syms.len || !keyed->syms.len))
		vec_add(&keyed->syms, sym);
}

const struct keyed *keyed_find(const struct job *job, const struct addr *addr)
{
	uint32_t index = numbering_find(&job->keys, addr->address);

	return index == NO_INDEX ? NULL : &job->keyed.at[index];
}

/* perf prints C++ names mangled, whole, or without their parameters. */
static bool has_name(const struct symbol *symbol, const char *name)
{
	const char *ours, *theirs;

	if (text_is(symbol->name, name))
		return true;
	ours = demangle(symbol->name);
	theirs = demangle(name);
	return ours == theirs || funcname_plain(ours) == funcname_plain(theirs);
}

static uint64_t resolve(const struct page_index *index, const struct sym *sym)
{
	uint64_t vaddr = NONE;

	for (uint32_t i = index->first[(sym->printed - sym->offset) % PAGE_BYTES]; i;
	     i = index->next[i - 1]) {
		const struct symbol *symbol = &index->all.symbols.at[i - 1];

		if (sym->offset >= symbol->size || !has_name(symbol, sym->name))
			continue;
		if (vaddr != NONE && vaddr != symbol->start + sym->offset)
			return NONE;
		vaddr = symbol->start + sym->offset;
	}
	return vaddr;
}

static void index_symbols(struct page_index *index, const struct binary *binary)
{
	elfsyms_add(&index->all, binary);
	index->next = xcalloc(index->all.symbols.len, sizeof(*index->next));
	for (uint32_t i = 0; i < index->all.symbols.len; i++) {
		uint32_t *first = &index->first[index->all.symbols.at[i].start % PAGE_BYTES];

		index->next[i] = *first;
		*first = i + 1;
	}
}

void named_resolve(struct job *job)
{
	const struct binary *binary = image_lines(&job->image);
	size_t tried = 0, misfits = 0;
	struct page_index *index;

	if (job->image.dso->addresses != ADDRESS_NAMED || !binary)
		return;
	index = xcalloc(1, sizeof(*index));
	index_symbols(index, binary);
	vec_each(keyed, &job->keyed) {
		const struct sym *sym = *vec_last(&keyed->syms);

		if (!sym->name || sym->offset == NONE || sym->printed == NONE ||
		    strstr(sym->name, "@plt") || text_is(sym->name, "_init"))
			continue;
		keyed->vaddr = resolve(index, sym);
		misfits += keyed->vaddr == NONE;
		tried++;
	}
	/* In another build, the frames that still fit do so by chance. */
	job->other_build = misfits * MISFITS_ONE_IN > tried;
	vec_each(keyed, &job->keyed)
		keyed->vaddr = job->other_build ? NONE : keyed->vaddr;
	symtab_release(&index->all);
	free(index->next);
	free(index);
}
