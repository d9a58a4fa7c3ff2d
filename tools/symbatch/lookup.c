#include "lookup.h"

#include "common/base/group.h"
#include "common/binary/demangle.h"
#include "common/binary/scopes.h"
#include "common/io/cache.h"
#include "doubts.h"
#include "enclosing.h"
#include "firstlines.h"
#include "lambdas.h"
#include "shortnames.h"

/* A DSO with this many questions is worth the last free helper while input still flows. */
enum { BUSY_DSO = 64 };
enum { LARGE_DEBUG_BYTES = 16 << 20 };

/* Where the cache has nothing, the helper is sure to be needed, and starts before any question. */
static void start_helper_if_due(struct batch *batch, const struct job *job)
{
	size_t room = crew_limit(&batch->crew) - batch->crew.running.len;
	size_t questions = job->symbolizer->questions.len;

	if (job->symbolizer->task.state == TASK_NEW && (questions || !job->notebook.starts.len) &&
	    (room > 1 || (room && questions >= BUSY_DSO)))
		crew_add(&batch->crew, &job->symbolizer->task);
}

int lookup_open(struct batch *batch, struct job *job)
{
	const struct found *files = &job->image.files;
	const char *program = symbolizer_program(batch->symbolizer, files->debug);

	if (!program)
		return -1;
	job->symbolizer = allocate(1, sizeof(*job->symbolizer));
	symbolizer_init(job->symbolizer, program, files->debug, files->code, true);
	/* Answers also depend on the symbol table, which may be in the other file. */
	if (!batch->no_cache)
		notebook_open(&job->notebook, files->debug,
			      intern_printf("%s %s %s", program, cache_stamp_at(program),
					    files->code && !files->debug->has_symtab
						    ? cache_stamp(&files->code->info)
						    : "-"));
	start_helper_if_due(batch, job);
	return 0;
}

/* True if the helper gets the question. */
static bool ask_once(struct job *job, uint64_t vaddr)
{
	if (numbering_intern(&job->asked, vaddr) < job->answers.len)
		return false;
	vec_add(&job->answers, (struct answer){ vaddr });
	if (notebook_has(&job->notebook, vaddr))
		return false;
	symbolizer_ask(job->symbolizer, vaddr);
	return true;
}

void lookup_ask(struct batch *batch, struct job *job, uint64_t vaddr)
{
	const struct symbol *symbol = symtab_find(&job->image.symbols, vaddr);

	if (ask_once(job, vaddr) && symbol && symbol->name)
		job->any_mangled |= symbol_is_mangled(symbol->name);
	/* A function's entry tells its file, whichever of its addresses were sampled. */
	if (symbol)
		ask_once(job, symbol->entry);
	start_helper_if_due(batch, job);
}

void lookup_close(struct batch *batch)
{
	VEC(struct symbolizer *) waiting = { 0 };

	vec_each(job, &batch->jobs) {
		struct symbolizer *symbolizer = *job ? (*job)->symbolizer : NULL;

		if (!symbolizer)
			continue;
		symbolizer_close(symbolizer);
		if (symbolizer->task.state == TASK_NEW && symbolizer->questions.len)
			vec_add(&waiting, symbolizer);
	}
	vec_rank_ptr(symbolizer, &waiting, MOST(symbolizer->questions.len));
	vec_each_ptr(symbolizer, &waiting)
		crew_add(&batch->crew, &symbolizer->task);
}

/* Answers about C++ and Rust are mended from the debug information: unpack it while helpers work.
 */
static void read_ahead(struct batch *batch, const struct job *job)
{
	if (!job->any_mangled || job->image.files.debug->info.st_size < LARGE_DEBUG_BYTES)
		return;
	/* A helper that still waited for its questions would seem to have timed out. */
	while (batch->crew.queued.len)
		crew_serve(&batch->crew);
	crew_serve(&batch->crew);
	scopes_unpack(job->image.files.debug);
}

/* The two programs' answers differ, so the second gets every question, and its own are not kept. */
static void try_other_helper(struct batch *batch, struct job *job)
{
	/* Cached answers show that this program reads the file, even if no new one has a line. */
	if ((job->notebook.starts.len && !symbolizer_failure(job->symbolizer)) ||
	    !symbolizer_try_other(job->symbolizer, job->image.files.debug, job->image.files.code))
		return;
	notebook_release(&job->notebook);
	vec_each(answer, &job->answers)
		symbolizer_ask(job->symbolizer, answer->vaddr);
	symbolizer_close(job->symbolizer);
	crew_add(&batch->crew, &job->symbolizer->task);
}

static void transfer_head(struct notebook_answer *kept, uint32_t *len, struct doubt *doubt)
{
	notebook_number(kept, len);
	notebook_text(kept, &doubt->name);
	notebook_text(kept, &doubt->twin);
	notebook_text(kept, &doubt->lost_dwo);
}

static void transfer_place(struct notebook_answer *kept, struct place *place)
{
	uint32_t is_async_body = place->is_async_body;

	notebook_text(kept, &place->symbol);
	notebook_text(kept, &place->scope);
	notebook_text(kept, &place->file);
	notebook_number(kept, &place->line);
	notebook_number(kept, &place->column);
	notebook_text(kept, &place->start_file);
	notebook_number(kept, &place->start_line);
	notebook_wide_number(kept, &place->entry);
	notebook_wide_number(kept, &place->unit);
	notebook_number(kept, &is_async_body);
	place->is_async_body = is_async_body;
}

static void mend(struct symbolizer *symbolizer, struct job *job, struct doubt *doubts)
{
	const struct binary *debug = job->image.files.debug;

	symbolizer_correct(symbolizer, debug);
	doubts_find(job, doubts);
	lambdas_place(symbolizer, debug);
	enclosing_find(symbolizer, debug);
	firstlines_find(symbolizer, debug);
	shortnames_find(symbolizer, debug);
}

static void learn(struct job *job)
{
	struct symbolizer *symbolizer = job->symbolizer;
	struct doubt *doubts = allocate(symbolizer->questions.len, sizeof(*doubts));

	mend(symbolizer, job, doubts);
	for (uint32_t i = 0, at = 0; i < symbolizer->questions.len; i++) {
		struct notebook_answer kept =
			notebook_answer(&job->notebook, symbolizer->questions.at[i]);

		transfer_head(&kept, &(uint32_t){ symbolizer->ends.at[i] - at }, &doubts[i]);
		while (at < symbolizer->ends.at[i])
			transfer_place(&kept, &symbolizer->places.at[at++]);
	}
	dispose(doubts);
	/* A .dwo file may come, go or change while the binary stays as it is. */
	if (job->notebook.key && symbolizer_is_sure(symbolizer, job->image.files.debug) &&
	    !scopes_are_split(job->image.files.debug))
		notebook_save(&job->notebook);
}

static void recall(struct job *job, struct answer *answer)
{
	struct notebook_answer kept = notebook_answer(&job->notebook, answer->vaddr);

	transfer_head(&kept, &answer->len, &answer->doubt);
	answer->len = MIN(answer->len, (uint32_t)INLINE_MAX_DEPTH);
	answer->first = (uint32_t)job->places.len;
	vec_extend(&job->places, answer->first + answer->len);
	for (size_t i = answer->first; i < job->places.len; i++)
		transfer_place(&kept, &job->places.at[i]);
}

static void settle(struct job *job)
{
	if (symbolizer_failure(job->symbolizer))
		return;
	if (job->symbolizer->questions.len)
		learn(job);
	vec_each(answer, &job->answers)
		recall(job, answer);
	doubts_rename(job);
	shortnames_part(job);
}

void lookup_finish(struct batch *batch)
{
	VEC(struct job *) jobs = { 0 };

	vec_each(job, &batch->jobs)
		if (*job && (*job)->answers.len)
			vec_add(&jobs, *job);
	vec_each_ptr(job, &jobs)
		read_ahead(batch, job);
	crew_finish(&batch->crew);
	/* A helper whose task is to be replaced must have ended. Otherwise none is waited for. */
	if (vec_any_ptr(job, &jobs, !symbolizer_is_sure(job->symbolizer, job->image.files.debug)))
		crew_release(&batch->crew);
	vec_each_ptr(job, &jobs)
		if (!batch->symbolizer)
			try_other_helper(batch, job);
	crew_finish(&batch->crew);
	vec_each_ptr(job, &jobs)
		settle(job);
}
