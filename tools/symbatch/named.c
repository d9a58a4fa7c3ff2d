#include "named.h"

#include "common/binary/demangle.h"
#include "common/binary/elfsyms.h"
#include "common/cost/funcname.h"

enum { PAGE_BYTES = 4096, MISFITS_ONE_IN = 10 };

/* Every symbol of a binary, aliases too, listed by the low bits of its start. */
struct page_index {
	struct symtab all;
	uint32_t first[PAGE_BYTES], *next; /* index + 1, or 0 */
};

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
	index->next = allocate(index->all.symbols.len, sizeof(*index->next));
	for (uint32_t i = 0; i < index->all.symbols.len; i++) {
		uint32_t *first = &index->first[index->all.symbols.at[i].start % PAGE_BYTES];

		index->next[i] = *first;
		*first = i + 1;
	}
}

bool named_has_file_offset(const struct keyed *keyed)
{
	return keyed && keyed->syms.at[0]->size == SYM_AT_FILE_OFFSET &&
	       keyed->syms.at[0]->offset == NONE;
}

/* Go's profiles leave out the type arguments of a symbol, and the suffix of one in assembly. */
static struct str go_stem(const char *name)
{
	struct str whole = str_of(name), stem = str_cut(&whole, '[');

	str_chop(&stem, ".abi0");
	return stem;
}

static uint64_t resolve_file_offset(const struct image *image, const struct sym *sym)
{
	struct symbol symbol;
	uint64_t vaddr;

	if (!binary_vaddr(image->files.code, sym->printed, &vaddr) ||
	    !image_symbol(image, NONE, vaddr, &symbol))
		return NONE;
	return has_name(&symbol, sym->name) || str_equal(go_stem(symbol.name), go_stem(sym->name))
		       ? vaddr
		       : NONE;
}

void named_resolve(struct job *job)
{
	const struct binary *binary = image_lines(&job->image);
	size_t tried = 0, misfits = 0;
	struct page_index *index;

	if (job->image.dso->addresses != ADDRESS_NAMED || !binary)
		return;
	index = allocate(1, sizeof(*index));
	index_symbols(index, binary);
	vec_each(keyed, &job->keyed) {
		const struct sym *sym = *vec_last(&keyed->syms);
		bool by_file_offset = named_has_file_offset(keyed) && job->image.files.code;

		if (!sym->name || (sym->offset == NONE && !by_file_offset) ||
		    sym->printed == NONE || strstr(sym->name, "@plt") ||
		    text_is(sym->name, "_init"))
			continue;
		keyed->vaddr = by_file_offset ? resolve_file_offset(&job->image, sym)
					      : resolve(index, sym);
		misfits += keyed->vaddr == NONE;
		tried++;
	}
	/* In another build, the frames that still fit do so by chance. */
	job->other_build = misfits * MISFITS_ONE_IN > tried;
	vec_each(keyed, &job->keyed)
		keyed->vaddr = job->other_build ? NONE : keyed->vaddr;
	symtab_release(&index->all);
	dispose(index->next);
	dispose(index);
}

void named_place(const struct sym *sym, struct loc *loc, struct func *func)
{
	func->file = sym->file;
	func->line = sym->file && sym->line ? sym->line : NONE;
	loc->file = text_or(sym->running_file, sym->file);
	loc->line = loc->file && sym->running_line ? sym->running_line : NONE;
	if (loc->file)
		loc->reason = loc->line == NONE ? REASON_NO_LINE : REASON_NONE;
}
