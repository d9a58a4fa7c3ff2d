#include "common/binary/symtab.h"

/* Bounds the search among overlapping symbols, which only JIT maps have in number. */
enum { OVERLAP_MAX = 256 };
/* Past this, the last symbol of a table is no evidence about an address. */
#define OPEN_END_MAX (UINT64_C(1) << 20)

void symtab_add(struct symtab *symtab, uint64_t start, uint64_t size, const char *name,
		uint32_t rank)
{
	vec_add(&symtab->symbols,
		(struct symbol){ start, size ? size : OPEN_END_MAX, start, name, rank, !size });
}

static int by_start(const void *left, const void *right)
{
	return ORDER(((const struct symbol *)left)->start, ((const struct symbol *)right)->start);
}

/* Of two names for one address, the one that a programmer would have written. */
static bool is_better_alias(const struct symbol *a, const struct symbol *b)
{
	size_t a_bars = strspn(a->name, "_"), b_bars = strspn(b->name, "_");
	size_t a_len = strlen(a->name), b_len = strlen(b->name);

	if (a->rank != b->rank)
		return a->rank > b->rank;
	if (a->open_ended != b->open_ended)
		return b->open_ended;
	if (a_bars != b_bars)
		return a_bars < b_bars;
	return a_len != b_len ? a_len < b_len : strcmp(a->name, b->name) < 0;
}

static uint64_t end_of(const struct symbol *symbol)
{
	return symbol->start + MIN(symbol->size, UINT64_MAX - symbol->start);
}

static void drop_aliases_and_labels(struct symtab *symtab)
{
	struct symbol *symbols = symtab->symbols.at;
	size_t kept = 0, had_aliases = symtab->aliases.len;

	vec_each(symbol, &symtab->symbols) {
		struct symbol *last = kept ? &symbols[kept - 1] : NULL;

		if (last && last->start == symbol->start) {
			bool better = is_better_alias(symbol, last);

			vec_add(&symtab->aliases, better ? *last : *symbol);
			if (better)
				*last = *symbol;
		} else if (!last || last->open_ended || !symbol->open_ended ||
			   symbol->start >= end_of(last)) {
			symbols[kept++] = *symbol;
		}
	}
	symtab->symbols.len = kept;
	if (had_aliases && symtab->aliases.len > had_aliases)
		vec_sort(&symtab->aliases, by_start);
}

void symtab_finish(struct symtab *symtab)
{
	struct symbol *symbols = symtab->symbols.at;
	bool sorted = true;

	for (size_t i = 1; i < symtab->symbols.len && sorted; i++)
		sorted = symbols[i - 1].start <= symbols[i].start;
	if (!sorted)
		vec_sort(&symtab->symbols, by_start);
	drop_aliases_and_labels(symtab);
	symtab->reach = reallocate(symtab->reach, symtab->symbols.len, sizeof(*symtab->reach));
	for (size_t i = 0; i < symtab->symbols.len; i++) {
		if (symbols[i].open_ended && i + 1 < symtab->symbols.len)
			symbols[i].size =
				MIN(symbols[i].size, symbols[i + 1].start - symbols[i].start);
		symtab->reach[i] = MAX(end_of(&symbols[i]), i ? symtab->reach[i - 1] : 0);
	}
}

struct symbol *symtab_find(const struct symtab *symtab, uint64_t address)
{
	struct symbol *symbols = symtab->symbols.at, *best = NULL;
	size_t low = symtab->reach
			     ? vec_count_leading(symbol, &symtab->symbols, symbol->start <= address)
			     : 0;

	for (size_t i = low; i > 0 && symtab->reach[i - 1] > address && low - i < OVERLAP_MAX; i--)
		if (address < end_of(&symbols[i - 1]) &&
		    (!best || symbols[i - 1].rank > best->rank))
			best = &symbols[i - 1];
	return best;
}

void symtab_release(struct symtab *symtab)
{
	vec_release(&symtab->symbols);
	vec_release(&symtab->aliases);
	dispose(symtab->reach);
	symtab->reach = NULL;
}
