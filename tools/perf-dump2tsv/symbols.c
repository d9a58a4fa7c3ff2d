#include "symbols.h"

#include "common/base/group.h"

#include "jit.h"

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
	vec_each(symbol, &table->symbols)
		symbol->wanted = false; /* modules can share a table */
	vec_rank(symbol, &hit, symbol->rank, symbol->start);
	vec_each(symbol, &hit) {
		row_write(recording->out, ROW_SYM,
			  &(struct sym){ &module->dso, symbol->start + shift, symbol->size,
					 intern_text(symbol->name), NONE, NONE, NONE, NONE, NONE,
					 NONE });
	}
	vec_release(&hit);
}

static void write_module(struct recording *recording, struct module *module)
{
	struct symtab outside = { 0 };
	struct arena names = { 0 };

	if (module->info && module->info->symbols.symbols.len) {
		write_hit(recording, module, &module->info->symbols, module->symbol_shift);
		return;
	}
	if (module->dso.addresses == ADDRESS_JIT)
		jit_symbols(recording, module->pid, &outside, &names);
	else if (recording_kallsyms(recording, module))
		kallsyms_symbols(recording_kallsyms(recording, module), &module->dso, &outside);
	write_hit(recording, module, &outside, 0);
	symtab_release(&outside);
	arena_release(&names);
}

void symbols_write(struct recording *recording)
{
	vec_each_ptr(module, &recording->modules)
		if (module->hits.len)
			write_module(recording, module);
}
