#include "answers.h"

#include "calls.h"
#include "common/binary/decode.h"
#include "common/binary/demangle.h"
#include "common/cost/languages.h"
#include "common/stream/marks.h"
#include "doubts.h"
#include "lambdas.h"
#include "named.h"

static struct chain chain_at(const struct job *job, uint64_t vaddr)
{
	const struct answer *answer = job_answer(job, vaddr);

	return answer && answer->len ? (struct chain){ job->places.at + answer->first, answer->len }
				     : (struct chain){ 0 };
}

/* Without debug information a symbolizer still names a file, and the nearest symbol. */
static bool has_debug_info(struct chain chain)
{
	return chain.len > 1 || (chain.len && (chain.at[0].line || chain.at[0].start_line));
}

static void add_loc(struct batch *batch, struct loc loc, const struct func *func)
{
	loc.func = func_table_intern(&batch->functions, func);
	loc.function = func->name;
	loc.calls = loc.depth ? NULL : loc.calls;
	loc.sync = loc.depth ? SYNC_NONE : loc.sync;
	vec_add(&batch->locs, loc);
}

static enum reason reason_for_no_chain(const struct job *job, const char *function)
{
	if (dso_names_time(job->image.dso))
		return mark_reason(function);
	if (mark_is_system_call(job->image.dso, function))
		return REASON_NONE;
	if (job->bin.reason)
		return job->bin.reason;
	if (job->answers.len && symbolizer_failure(job->symbolizer))
		return REASON_HELPER_FAILED;
	if (job->image.dso->addresses == ADDRESS_NAMED)
		return job->other_build ? REASON_OTHER_BUILD : REASON_NO_OFFSET;
	return str_ends(str_of(function), "@plt") || text_is(function, "[plt]")
		       ? REASON_NO_LINE
		       : REASON_NO_LINE_TABLE;
}

/* The function that holds the instruction: its own symbol names it, and its entry places it. */
static void describe_holder(struct func *func, const struct place *place,
			    const struct symbol *symbol, struct chain entry)
{
	if (!symbol)
		return;
	func->name = language_row_name(symbol->name, func->file);
	func->entry = symbol->entry;
	/* An outlined piece, such as an OpenMP region, is declared where its function is. */
	if (symbol->entry != symbol->start && entry.len && entry.at[entry.len - 1].start_line) {
		place = &entry.at[entry.len - 1];
		func->line = place->start_line;
		func->file = text_or(place->start_file, func->file);
	}
	if (!place->start_file && has_debug_info(entry) && entry.at[entry.len - 1].file) {
		func->file = entry.at[entry.len - 1].file;
		if (func->line == NONE)
			func->line = place_number(entry.at[entry.len - 1].start_line);
	}
}

static void add_chain(struct batch *batch, struct loc loc, struct chain chain,
		      const struct symbol *symbol, struct chain entry)
{
	enum reason doubt = doubts_at(batch->jobs.at[loc.addr->dso->key.index], loc.vaddr);

	for (; loc.depth < chain.len; loc.depth++) {
		const struct place *place = &chain.at[loc.depth];
		struct func func = { .dso = loc.addr->dso,
				     .name = language_row_name(place->symbol, place->file),
				     .file = text_or(place->start_file, place->file),
				     .line = place_number(place->start_line),
				     .entry = NONE,
				     .column = NONE,
				     .scope = place->scope };

		if (loc.depth == chain.len - 1)
			describe_holder(&func, place, symbol, entry);
		if (place->is_async_body)
			func.name = async_fn_name(func.name);
		loc.file = place->file;
		loc.line = place->file ? place_number(place->line) : NONE;
		loc.column = loc.line == NONE ? NONE : place_number(place->column);
		loc.reason = loc.line == NONE ? REASON_NO_LINE : doubt;
		add_loc(batch, loc, &func);
	}
}

/* The text's own chain of names stands in for a symbolizer's. */
static void add_named(struct batch *batch, const struct job *job, struct loc loc,
		      const struct keyed *keyed, uint64_t entry)
{
	for (; loc.depth < keyed->syms.len; loc.depth++) {
		struct func func = { .dso = loc.addr->dso,
				     .name = language_row_name(keyed->syms.at[loc.depth]->name,
							       keyed->syms.at[loc.depth]->file),
				     .line = NONE,
				     .entry = loc.depth + 1 == keyed->syms.len ? entry : NONE,
				     .column = NONE };

		loc.reason = reason_for_no_chain(job, func.name);
		named_place(keyed->syms.at[loc.depth], &loc, &func);
		add_loc(batch, loc, &func);
	}
}

void answers_add(struct batch *batch, struct job *job, struct addr *addr)
{
	struct loc loc = {
		.addr = addr, .line = NONE, .column = NONE, .vaddr = job_vaddr(job, addr)
	};
	struct symbol symbol;
	bool named = image_symbol(&job->image, addr->address, loc.vaddr, &symbol);
	struct chain chain = chain_at(job, loc.vaddr),
		     entry = chain_at(job, named ? symbol.entry : NONE);
	struct func func = {
		.dso = addr->dso, .line = NONE, .entry = named ? symbol.entry : NONE, .column = NONE
	};

	/* A JIT compiles one function many times, and elsewhere in every run. */
	if (addr->dso->addresses == ADDRESS_JIT)
		func.entry = NONE;
	loc.calls = direct_callee(&job->image, loc.vaddr);
	loc.sync = sync_at(job->image.files.code, loc.vaddr, named ? symbol.start : NONE);
	loc.framing = cfi_framing(&job->cfi, loc.vaddr);
	if (named_has_file_offset(keyed_find(job, addr))) {
		add_named(batch, job, loc, keyed_find(job, addr),
			  loc.vaddr == NONE ? NONE : func.entry);
		return;
	}
	if (has_debug_info(chain) || (chain.len && has_debug_info(entry))) {
		add_chain(batch, loc, chain, named ? &symbol : NULL, entry);
		return;
	}
	if (keyed_find(job, addr)) {
		add_named(batch, job, loc, keyed_find(job, addr), NONE);
		return;
	}
	func.name = demangle(named ? symbol.name : NULL);
	loc.reason = reason_for_no_chain(job, func.name);
	add_loc(batch, loc, &func);
}
