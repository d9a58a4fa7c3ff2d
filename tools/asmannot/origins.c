/*
 * Each instruction's source line and inlined calls: from the cache, from our own reading of the
 * debug information, or, where libdw cannot read that, from a symbolizer. Declared in listing.h.
 */
#include "common/binary/notebook.h"
#include "common/binary/places.h"
#include "common/binary/symbolizer.h"
#include "common/io/cache.h"
#include "listing.h"

/* Where the debug file is less than this many times the code listed, the cache saves no time. */
enum { DEBUG_BYTES_PER_CODE_BYTE = 32 };

/* The search for one unit. */
struct search {
	struct listing *listing;
	struct unit *unit;
	const struct binary *debug;
	VEC(struct piece *) pieces; /* those still in question */
	struct notebook notebook;
	VEC(struct instruction *) unknown; /* theirs that the notebook lacks */
	struct symbolizer symbolizer;
	struct places places;
	GROUPS(struct inlined *) by_entry;
};

static struct inlined *inlined_call(struct listing *listing, struct inlined call)
{
	struct inlined **kept = group_of(&listing->inlined,
					 KEY(call.outer, call.symbol, call.file, call.line), NULL);

	return *kept = *kept ? *kept : arena_copy(&listing->profile.arena, &call, sizeof(call));
}

/* Outermost first, after their number. Returns the innermost. */
static struct inlined *transfer_calls(struct search *search, struct notebook_answer *kept,
				      const struct inlined *innermost, uint32_t depth)
{
	struct inlined call = innermost ? *innermost : (struct inlined){ 0 };

	if (!depth)
		return NULL;
	call.outer = transfer_calls(search, kept, call.outer, depth - 1);
	notebook_text(kept, &call.symbol);
	notebook_text(kept, &call.file);
	notebook_number(kept, &call.line);
	return inlined_call(search->listing, call);
}

static void transfer(struct search *search, struct instruction *instruction)
{
	struct notebook_answer kept = notebook_answer(&search->notebook, instruction->vaddr);
	uint32_t depth = 0;

	for (const struct inlined *call = instruction->inlined; call; call = call->outer)
		depth++;
	notebook_text(&kept, &instruction->file);
	notebook_number(&kept, &instruction->line);
	notebook_number(&kept, &depth);
	instruction->inlined = transfer_calls(search, &kept, instruction->inlined,
					      MIN(depth, (uint32_t)INLINE_MAX_DEPTH));
}

/* Gives instructions what the cache has under that topic, if any, and lists the others. */
static void recall(struct search *search, const char *topic)
{
	notebook_release(&search->notebook);
	if (topic && !search->listing->no_cache)
		notebook_open(&search->notebook, search->debug, topic);
	search->unknown.len = 0;
	vec_each_ptr(piece, &search->pieces)
		vec_each(instruction, &piece->code) {
			*instruction =
				(struct instruction){ instruction->vaddr, instruction->target,
						      instruction->text };
			if (notebook_has(&search->notebook, instruction->vaddr))
				transfer(search, instruction);
			else
				vec_add(&search->unknown, instruction);
		}
}

static void keep(struct search *search)
{
	if (!search->notebook.key || !search->unknown.len || scopes_are_split(search->debug))
		return;
	vec_each_ptr(instruction, &search->unknown)
		transfer(search, instruction);
	notebook_save(&search->notebook);
}

static struct inlined *read_calls(struct search *search, const struct scope *scope)
{
	struct inlined *outer = NULL;

	for (size_t level = 1; level < MIN(scope->levels.len, (size_t)INLINE_MAX_DEPTH); level++) {
		Dwarf_Die *entry = &scope->levels.at[level];
		struct inlined **call = group_of(&search->by_entry, KEY(entry->addr), NULL);

		if (!*call) {
			const struct place place = places_call(&search->places, scope, level);

			*call = inlined_call(search->listing,
					     (struct inlined){ outer, scopes_symbol(entry),
							       place.file, place.line });
		}
		outer = *call;
	}
	return outer;
}

static void read_places(struct search *search, struct scopes *scopes)
{
	struct inlined *inlined = NULL;

	places_order(scopes);
	vec_each(scope, scopes) {
		struct instruction *instruction = search->unknown.at[scope->question];
		const struct place place = scope->lacks_dwo
						   ? (struct place){ 0 }
						   : places_innermost(&search->places, scope);

		if (scope == scopes->at || scope->levels.at != scope[-1].levels.at)
			inlined = read_calls(search, scope);
		instruction->inlined = inlined;
		instruction->file = place.file;
		instruction->line = place.line;
	}
	places_release(&search->places);
}

static void find_by_reading(struct search *search)
{
	const bool is_costly = (uint64_t)search->debug->info.st_size >
			       unit_bytes(search->unit) * DEBUG_BYTES_PER_CODE_BYTE;
	struct scopes scopes = { 0 };

	vec_each(piece, &search->unit->pieces)
		vec_add(&search->pieces, piece);
	recall(search, is_costly ? "instructions" : NULL);
	vec_reserve(&scopes, search->unknown.len);
	for (size_t i = 0; i < search->unknown.len; i++)
		vec_add(&scopes, (struct scope){ search->unknown.at[i]->vaddr, i });
	scopes_find(&scopes, search->debug);
	read_places(search, &scopes);
	scopes_release(&scopes);
	keep(search);
}

/* Leaves in question the functions that symbatch found a source file for, and we no line. */
static bool needs_symbolizer(struct search *search)
{
	search->pieces.len = 0;
	vec_each(piece, &search->unit->pieces)
		if (piece->func->file && piece->code.len &&
		    !vec_any(instruction, &piece->code, instruction->line))
			vec_add(&search->pieces, piece);
	return search->pieces.len;
}

static int ask_symbolizer(struct search *search)
{
	const char *program = symbolizer_program(search->listing->symbolizer, search->debug);

	if (!program)
		return -1;
	recall(search, intern_printf("instructions %s %s", program, cache_stamp_at(program)));
	symbolizer_init(&search->symbolizer, program, search->debug, search->unit->image.files.code,
			false);
	vec_each_ptr(instruction, &search->unknown)
		symbolizer_ask(&search->symbolizer, instruction->vaddr);
	symbolizer_close(&search->symbolizer);
	if (search->unknown.len)
		crew_add(&search->listing->crew, &search->symbolizer.task);
	return 0;
}

static void take_chain(struct listing *listing, struct instruction *instruction, struct chain chain)
{
	for (size_t depth = chain.len; depth > 1; depth--)
		instruction->inlined = inlined_call(
			listing,
			(struct inlined){ instruction->inlined, chain.at[depth - 2].symbol,
					  chain.at[depth - 1].file, chain.at[depth - 1].line });
	instruction->file = chain.len ? chain.at->file : NULL;
	instruction->line = chain.len ? chain.at->line : 0;
}

static void take_answers(struct search *search)
{
	struct symbolizer *symbolizer = &search->symbolizer;

	if ((search->unit->lines_failure = symbolizer_failure(symbolizer))) {
		recall(search, NULL);
		return;
	}
	symbolizer_correct(symbolizer, search->debug);
	vec_each_ptr(instruction, &search->unknown)
		take_chain(search->listing, instruction,
			   symbolizer_answer(symbolizer, instruction->vaddr));
	if (symbolizer_is_sure(symbolizer, search->debug))
		keep(search);
}

int listing_find_origins(struct listing *listing)
{
	VEC(struct search *) unread = { 0 };

	vec_each(unit, &listing->units) {
		const struct binary *debug = unit->pieces.len && !unit->image.dso->bin->reason
						     ? image_lines(&unit->image)
						     : NULL;
		struct search search = { listing, unit, debug, .places.debug = debug };

		if (!debug)
			continue;
		find_by_reading(&search);
		if (needs_symbolizer(&search))
			vec_add(&unread,
				arena_copy(&listing->profile.arena, &search, sizeof(search)));
	}
	vec_each_ptr(search, &unread)
		if (ask_symbolizer(search) < 0)
			return -1;
	crew_finish(&listing->crew);
	vec_each_ptr(search, &unread)
		take_answers(search);
	return 0;
}
