/* Runs objdump over merged ranges. Declared in listing.h. */
#include "common/io/path.h"
#include "listing.h"

enum {
	/* Starting GNU objdump costs as much as disassembling this, or more for a large file. */
	GAP_MIN_BYTES = 8 << 10,
	GAP_MAX_BYTES = 400 << 10,
	GAP_BYTES_PER_SYMBOL = 2,
	LLVM_GAP_FACTOR = 3,         /* it starts more slowly */
	SHARE_MIN_BYTES = 128 << 10, /* less is not worth a process of its own */
	STRAY_LINES_MAX = 1000,
};

/* One objdump process, which lists consecutive pieces. */
struct dump {
	struct task task;
	struct unit *unit;
	bool verbatim;
	struct piece *piece, *end; /* those not yet passed */
	uint64_t last_vaddr;
	size_t strays;
	struct buf text;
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
	vec_add(&piece->code, instruction);
}

static int take_line(struct task *task, struct str line)
{
	struct dump *dump = (struct dump *)task;
	struct instruction instruction = { 0 };

	dump->text.len = 0;
	if (!syntax_parse(dump->unit->image.files.code->machine, line, &instruction, &dump->text))
		return ++dump->strays > STRAY_LINES_MAX ? -1 : 0;
	if (dump->last_vaddr != NONE && instruction.vaddr <= dump->last_vaddr)
		return -1;
	dump->last_vaddr = instruction.vaddr;
	if (dump->verbatim) {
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

static void start_dump(struct listing *listing, struct unit *unit, struct piece *first,
		       struct piece *end)
{
	struct dump *dump = allocate(1, sizeof(*dump));

	*dump = (struct dump){ { .input_complete = true, .awaited = true, .on_line = take_line },
			       unit,
			       listing->verbatim,
			       first,
			       end,
			       NONE };
	dump->task.argv = objdump_command(listing, unit, &first->symbol, &end[-1].symbol);
	vec_add(&listing->dumps, dump);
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

/* Covers the pieces that have no code yet. A dump ends once it spans `share` bytes. */
static void start_unit(struct listing *listing, struct unit *unit, uint64_t share)
{
	struct piece *end = unit->pieces.at + unit->pieces.len, *next;

	for (struct piece *first = unit->pieces.at; first < end; first = next) {
		next = first + 1;
		if (first->code.len)
			continue;
		while (next < end && !next->code.len &&
		       next->symbol.start - first->symbol.start < share &&
		       is_worth_merging(unit, next))
			next++;
		start_dump(listing, unit, first, next);
	}
}

/* The largest DSO goes first, and is shared among the helpers. */
void dumps_start(struct listing *listing, struct units *all)
{
	VEC(struct unit *) units = { 0 };

	vec_each(unit, all)
		if (unit->pieces.len && !unit->failure)
			vec_add(&units, unit);
	vec_rank_ptr(unit, &units, MOST(unit_bytes(unit)));
	vec_each_ptr(unit, &units) {
		if (!unit->objdump)
			objdump_choose(listing, unit);
		if (unit->objdump)
			start_unit(listing, unit,
				   MAX(unit_bytes(unit) / crew_limit(&listing->crew),
				       (uint64_t)SHARE_MIN_BYTES));
	}
}

void dumps_finish(struct listing *listing)
{
	crew_finish(&listing->crew);
	vec_each_ptr(dump, &listing->dumps)
		if (dump->task.failure && !dump->unit->failure)
			dump->unit->failure =
				intern_printf("%s %s; try another --objdump or a longer --timeout",
					      path_base(dump->unit->objdump), dump->task.failure);
	listing->dumps.len = 0;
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
	vec_each(piece, &unit->pieces)
		piece->code.len = unit->failure ? 0 : piece->code.len;
}

int listing_disassemble(struct listing *listing, struct units *units)
{
	dumps_start(listing, units);
	vec_each(unit, units)
		if (unit->pieces.len && !unit->objdump)
			return msg_error(
				"%s: no objdump for its architecture is on PATH; install llvm "
				"(apt install llvm) or name one with --objdump",
				unit->image.files.code->path);
	dumps_finish(listing);
	/* Data between functions can throw a merged dump out of step. */
	vec_each(unit, units)
		if (pieces_with_code(unit) && !unit->failure)
			start_unit(listing, unit, 0);
	dumps_finish(listing);
	vec_each(unit, units)
		settle(unit);
	return 0;
}
