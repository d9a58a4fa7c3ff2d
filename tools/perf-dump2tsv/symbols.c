#include "symbols.h"

bool symbols_may_name(const struct recording *recording, const struct module *module)
{
	(void)recording;
	return module->info;
}

static int by_rank(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->start, b->start);
}

static void write_hit(struct recording *recording, const struct module *module,
		      struct symtab *table, uint64_t shift)
{
	VEC(struct symbol) hit = { 0 };

	symtab_finish(table);
	vec_each(address, &module->hits) {
		struct symbol *symbol = symtab_find(table, *address - shift);

		if (symbol && !symbol->wanted) {
			symbol->wanted = true;
			vec_add(&hit, *symbol);
		}
	}
	vec_sort(&hit, by_rank);
	vec_each(symbol, &hit) {
		symtab_find(table, symbol->start)->wanted = false; /* modules can share a table */
		row_write(recording->out, ROW_SYM,
			  &(struct sym){ &module->dso, symbol->start + shift, symbol->size,
					 name_of_text(symbol->name), NONE, NONE, NONE, NONE, NONE,
					 NONE });
	}
	vec_release(&hit);
}

void symbols_write(struct recording *recording, struct module *module)
{
	write_hit(recording, module, &module->info->symbols, module->symbol_shift);
}
