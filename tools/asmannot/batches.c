/*
 * Runs objdump over merged ranges, and asks a symbolizer about each new stretch of instructions as
 * it arrives. Declared in listing.h.
 */
#include "common/io/path.h"
#include "listing.h"

enum {
	/* Starting GNU objdump costs as much as disassembling this, or more for a large file. */
	GAP_MIN_BYTES = 8 << 10,
	GAP_MAX_BYTES = 400 << 10,
	GAP_BYTES_PER_SYMBOL = 2,
	LLVM_GAP_FACTOR = 3, /* it starts more slowly */
	/* Less code than this is not worth loading the debug information a second time. */
	BATCH_MIN_BYTES = 512 << 10,
	/* Finding stretches reads debug information too: this much costs the questions of a byte of
	   code. */
	DEBUG_BYTES_PER_CODE_BYTE = 100,
	STRAY_LINES_MAX = 1000,
};

/* One objdump process, which lists consecutive pieces. */
struct dump {
	struct task task;
	struct batch *batch;
	struct piece *piece, *end; /* those not yet passed */
	uint64_t last_vaddr;
	size_t strays;
	struct buf text;
};

/* Dumps that share a symbolizer. */
struct batch {
	struct unit *unit;
	VEC(struct dump *) dumps;
	size_t ended; /* so many of the first are known to have ended */
	struct symbolizer symbolizer;
	bool has_lines, verbatim;
};

static void add_instruction(struct dump *dump, struct instruction instruction)
{
	struct piece *piece = dump->piece;
	struct instruction *previous = piece->code.len ? vec_last(&piece->code) : NULL;

	if (previous && syntax_is_prefix(previous->text)) {
		previous->text = intern_printf("%s %s", previous->text, buf_cstr(&dump->text));
		return;
	}
	instruction.text = intern(buf_view(&dump->text));
	instruction.asked = stretches_stand_in(&dump->batch->unit->stretches, instruction.vaddr);
	vec_add(&piece->code, instruction);
	if (dump->batch->has_lines)
		symbolizer_ask(&dump->batch->symbolizer, instruction.asked);
}

static int take_line(struct task *task, struct str line)
{
	struct dump *dump = (struct dump *)task;
	struct instruction instruction;

	dump->text.len = 0;
	if (!syntax_parse(dump->batch->unit->image.files.code->machine, line, &instruction,
			  &dump->text))
		return ++dump->strays > STRAY_LINES_MAX ? -1 : 0;
	if (dump->last_vaddr != NONE && instruction.vaddr <= dump->last_vaddr)
		return -1;
	dump->last_vaddr = instruction.vaddr;
	if (dump->batch->verbatim) {
		str_cut(&line, ':');
		dump->text.len = 0;
		buf_str(&dump->text, str_trim(line));
	}
	while (dump->piece < dump->end &&
	       instruction.vaddr >= dump->piece->symbol.start + dump->piece->symbol.size)
		dump->piece++;
	if (dump->piece == dump->end)
		return ++dump->strays > STRAY_LINES_MAX ? -1 : 0;
	dump->strays = 0;
	/* Decoding that misses a function's first byte is out of step, and would only mislead. */
	if (dump->piece->code.len || instruction.vaddr == dump->piece->symbol.start)
		add_instruction(dump, instruction);
	return 0;
}

static void start_dump(struct listing *listing, struct batch *batch, struct piece *first,
		       struct piece *end)
{
	struct dump *dump = allocate(1, sizeof(*dump));

	*dump = (struct dump){ { .input_complete = true, .awaited = true, .on_line = take_line },
			       batch,
			       first,
			       end,
			       NONE };
	for (struct piece *piece = first; piece < end; piece++)
		piece->lines = batch->has_lines ? &batch->symbolizer : NULL;
	dump->task.argv = objdump_command(listing, batch->unit, &first->symbol, &end[-1].symbol);
	vec_add(&batch->dumps, dump);
	crew_add(&listing->crew, &dump->task);
}

static bool is_worth_merging(const struct unit *unit, const struct piece *next)
{
	const struct symbol *before = &next[-1].symbol;
	uint64_t start = GAP_MIN_BYTES + GAP_BYTES_PER_SYMBOL * unit->image.symbols.symbols.len;
	uint64_t limit = MIN(start * (unit->is_llvm ? LLVM_GAP_FACTOR : 1), GAP_MAX_BYTES);

	return before->thumb == next->symbol.thumb &&
	       next->symbol.start - (before->start + before->size) <= limit;
}

static const struct binary *lines_of(const struct unit *unit)
{
	return unit->wants_no_lines || unit->image.dso->bin->reason ? NULL
								    : image_lines(&unit->image);
}

/* Covers the pieces that have no code yet; `apart` gives each a dump of its own. */
static int start_batch(struct listing *listing, struct unit *unit, struct piece *first,
		       struct piece *end, bool apart)
{
	const struct binary *lines = lines_of(unit);
	const char *symbolizer = lines ? symbolizer_program(listing->symbolizer, lines) : NULL;
	struct batch *batch = allocate(1, sizeof(*batch));

	vec_add(&listing->batches, batch);
	*batch = (struct batch){ .unit = unit,
				 .has_lines = symbolizer,
				 .verbatim = listing->verbatim };
	if (lines && !symbolizer)
		return -1;
	if (symbolizer)
		symbolizer_init(&batch->symbolizer, symbolizer, lines, unit->image.files.code,
				false);
	for (struct piece *next; first < end; first = next) {
		for (next = first + 1; next < end && !apart && is_worth_merging(unit, next);)
			next++;
		if (!first->code.len)
			start_dump(listing, batch, first, next);
	}
	/* It queues behind its dumps, so it never holds a place that they are waiting for. */
	if (symbolizer)
		crew_add(&listing->crew, &batch->symbolizer.task);
	return 0;
}

static uint64_t code_bytes(const struct unit *unit)
{
	uint64_t bytes = 0;

	vec_each(piece, &unit->pieces)
		bytes += piece->symbol.size;
	return bytes;
}

static void find_stretches(struct unit *unit, uint64_t bytes)
{
	const struct binary *lines = lines_of(unit);
	const struct symbol *last = &vec_last(&unit->pieces)->symbol;

	if (lines && bytes * DEBUG_BYTES_PER_CODE_BYTE >= (uint64_t)lines->info.st_size)
		stretches_find(&unit->stretches, lines, unit->pieces.at->symbol.start,
			       last->start + last->size);
}

/* A large DSO is split, since symbolizing its instructions is the slowest step. */
static int start_unit(struct listing *listing, struct unit *unit)
{
	uint64_t bytes = code_bytes(unit), most = MAX(crew_limit(&listing->crew) / 2, 1);
	uint64_t share = bytes / MAX(MIN(bytes / BATCH_MIN_BYTES, most), 1), taken = 0;
	struct piece *first = unit->pieces.at;

	if (!unit->objdump && objdump_choose(listing, unit) < 0)
		return -1;
	vec_each(piece, &unit->pieces) {
		taken += piece->symbol.size;
		if (taken < share && piece != vec_last(&unit->pieces))
			continue;
		if (start_batch(listing, unit, first, piece + 1, false) < 0)
			return -1;
		first = piece + 1;
		taken = 0;
	}
	find_stretches(unit, bytes);
	return 0;
}

static int start_largest_first(struct listing *listing, struct units *all)
{
	VEC(struct unit *) units = { 0 };

	vec_each(unit, all)
		if (unit->pieces.len)
			vec_add(&units, unit);
	vec_rank_ptr(unit, &units, MOST(code_bytes(unit)));
	vec_each_ptr(unit, &units)
		if (start_unit(listing, unit) < 0)
			return -1;
	return 0;
}

static void close_if_fed(struct batch *batch)
{
	if (!batch->has_lines || batch->symbolizer.task.input_complete)
		return;
	for (; batch->ended < batch->dumps.len; batch->ended++)
		if (batch->dumps.at[batch->ended]->task.state != TASK_ENDED)
			return;
	symbolizer_close(&batch->symbolizer);
}

static void note_failures(const struct batch *batch)
{
	struct unit *unit = batch->unit;

	vec_each_ptr(dump, &batch->dumps)
		if (dump->task.failure && !unit->failure)
			unit->failure =
				intern_printf("%s %s; try another --objdump or a longer --timeout",
					      path_base(unit->objdump), dump->task.failure);
	if (batch->has_lines && batch->symbolizer.questions.len && !unit->lines_failure)
		unit->lines_failure = symbolizer_failure(&batch->symbolizer);
}

static void serve(struct listing *listing)
{
	do
		vec_each_ptr(batch, &listing->batches)
			close_if_fed(batch);
	while (crew_serve(&listing->crew));
	vec_each_ptr(batch, &listing->batches)
		note_failures(batch);
}

static size_t pieces_with_code(const struct unit *unit)
{
	size_t count = 0;

	vec_each(piece, &unit->pieces)
		count += piece->code.len > 0;
	return count;
}

/* What a failed helper printed is not to be trusted, and would depend on -j. */
static void settle(struct unit *unit)
{
	if (!unit->failure && unit->pieces.len && !pieces_with_code(unit))
		unit->failure =
			intern_printf("%s printed no instructions; %s", path_base(unit->objdump),
				      unit->image.files.code->has_sections
					      ? "try another --objdump"
					      : "the binary has no section headers, so give the "
						"folder of a copy that has them with --sym-dir");
	vec_each(piece, &unit->pieces) {
		piece->code.len = unit->failure ? 0 : piece->code.len;
		piece->lines = unit->lines_failure ? NULL : piece->lines;
	}
}

int listing_disassemble(struct listing *listing, struct units *units)
{
	listing->batches.len = 0;
	if (start_largest_first(listing, units) < 0)
		return -1;
	serve(listing);
	/* Data between functions can throw a merged dump out of step. */
	vec_each(unit, units) {
		size_t done = pieces_with_code(unit);

		if (done && done < unit->pieces.len && !unit->failure &&
		    start_batch(listing, unit, unit->pieces.at, vec_last(&unit->pieces) + 1, true) <
			    0)
			return -1;
	}
	serve(listing);
	vec_each_ptr(batch, &listing->batches)
		symbolizer_correct(&batch->symbolizer, batch->unit->image.files.debug);
	vec_each(unit, units)
		settle(unit);
	return 0;
}
