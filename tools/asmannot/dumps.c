/*
 * Runs objdump in three rounds, each for the pieces that still have no code: on an excerpt, on
 * merged ranges of the file itself, and on each piece alone. Declared in listing.h.
 */
#include <unistd.h>

#include "common/io/path.h"
#include "listing.h"

enum {
	/* Starting GNU objdump costs as much as disassembling this, or more for a large file. */
	GAP_MIN_BYTES = 8 << 10,
	GAP_MAX_BYTES = 400 << 10,
	GAP_BYTES_PER_SYMBOL = 2,
	LLVM_GAP_FACTOR = 3,         /* it starts more slowly */
	SHARE_MIN_BYTES = 128 << 10, /* less is not worth a process of its own */
	EXCERPT_MIN_PIECES = 4,
	EXCERPTS_MAX = 64, /* each holds a descriptor */
	STRAY_LINES_MAX = 1000,
};

/* How one round covers a unit. */
struct round {
	int excerpt;    /* or -1 */
	uint64_t gap;   /* the most that a dump passes over between two pieces */
	uint64_t share; /* a dump ends once it has this many bytes of pieces */
};

/* One objdump process, which lists consecutive pieces. */
struct dump {
	struct task task;
	struct unit *unit;
	bool verbatim, reads_excerpt;
	struct piece *first, *piece, *end; /* `piece` is the first not yet passed */
	uint64_t last_vaddr;
	size_t strays_left;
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

/* In an excerpt, each symbol between two pieces gets a heading, and dots for its zeros. */
static void allow_strays(struct dump *dump)
{
	dump->strays_left =
		STRAY_LINES_MAX +
		(dump->reads_excerpt ? dump->end[-1].symbol.start - dump->first->symbol.start : 0);
}

static int take_stray(struct dump *dump, struct str line)
{
	/* Zeros were skipped within the piece, so it must be listed from the file itself. */
	if (dump->piece < dump->end && str_is(str_trim(line), "..."))
		dump->piece->code.len = 0;
	return dump->strays_left-- ? 0 : -1;
}

static int take_line(struct task *task, struct str line)
{
	struct dump *dump = (struct dump *)task;
	struct instruction instruction = { 0 };

	dump->text.len = 0;
	if (!syntax_parse(dump->unit->image.files.code->machine, line, &instruction, &dump->text))
		return take_stray(dump, line);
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
		return take_stray(dump, line);
	allow_strays(dump);
	/* Decoding that misses a function's first byte is out of step, and would only mislead. */
	if (dump->piece->code.len || instruction.vaddr == dump->piece->symbol.start)
		add_instruction(dump, instruction);
	return 0;
}

static void start_dump(struct listing *listing, struct unit *unit, int excerpt, struct piece *first,
		       struct piece *end)
{
	struct dump *dump = allocate(1, sizeof(*dump));

	*dump = (struct dump){ { .input_complete = true, .awaited = true, .on_line = take_line },
			       unit,
			       listing->verbatim,
			       excerpt >= 0,
			       first,
			       first,
			       end,
			       NONE };
	allow_strays(dump);
	dump->task.argv = objdump_command(listing, unit, excerpt, &first->symbol, &end[-1].symbol);
	vec_add(&listing->dumps, dump);
	crew_add(&listing->crew, &dump->task);
}

static bool can_follow(const struct piece *next, const struct round *round)
{
	const struct symbol *before = &next[-1].symbol;

	return !next->code.len && before->thumb == next->symbol.thumb &&
	       next->symbol.start - (before->start + before->size) <= round->gap;
}

static void start_round(struct listing *listing, struct unit *unit, struct round round)
{
	struct piece *end = unit->pieces.at + unit->pieces.len, *next;

	for (struct piece *first = unit->pieces.at; first < end; first = next) {
		uint64_t taken = first->symbol.size;

		next = first + 1;
		if (first->code.len)
			continue;
		while (next < end && taken < round.share && can_follow(next, &round))
			taken += next++->symbol.size;
		start_dump(listing, unit, round.excerpt, first, next);
	}
}

/* A large DSO is shared among the helpers. */
static uint64_t share_of(const struct listing *listing, const struct unit *unit)
{
	return MAX(unit_bytes(unit) / crew_limit(&listing->crew), (uint64_t)SHARE_MIN_BYTES);
}

static uint64_t gap_worth_listing(const struct unit *unit)
{
	uint64_t start = GAP_MIN_BYTES + GAP_BYTES_PER_SYMBOL * unit->image.symbols.symbols.len;

	return MIN(start * (unit->is_llvm ? LLVM_GAP_FACTOR : 1), GAP_MAX_BYTES);
}

static size_t pieces_with_code(const struct unit *unit)
{
	size_t count = 0;

	vec_each(piece, &unit->pieces)
		count += piece->code.len > 0;
	return count;
}

void dumps_start_excerpts(struct listing *listing, struct units *all)
{
	VEC(struct unit *) units = { 0 };

	vec_each(unit, all)
		if (unit->pieces.len && !unit->objdump)
			objdump_choose(listing, unit);
	vec_each(unit, all)
		if (unit->objdump && !unit->was_excerpted && unit->pieces.len >= EXCERPT_MIN_PIECES)
			vec_add(&units, unit);
	vec_rank_ptr(unit, &units, MOST(unit_bytes(unit)));
	vec_each_ptr(unit, &units) {
		const int excerpt = listing->excerpts.len < EXCERPTS_MAX ? excerpt_make(unit) : -1;

		unit->was_excerpted = true;
		if (excerpt < 0)
			continue;
		vec_add(&listing->excerpts, excerpt);
		start_round(listing, unit,
			    (struct round){ excerpt, NONE, share_of(listing, unit) });
	}
}

/* What a failed helper printed is not to be trusted. Only on the file itself is its failure final.
 */
static void take_failure(const struct dump *dump)
{
	for (struct piece *piece = dump->first; piece < dump->end; piece++)
		piece->code.len = 0;
	if (!dump->reads_excerpt && !dump->unit->failure)
		dump->unit->failure =
			intern_printf("%s %s; try another --objdump or a longer --timeout",
				      path_base(dump->unit->objdump), dump->task.failure);
}

void dumps_finish(struct listing *listing)
{
	crew_finish(&listing->crew);
	vec_each_ptr(dump, &listing->dumps)
		if (dump->task.failure)
			take_failure(dump);
	vec_each(excerpt, &listing->excerpts)
		close(*excerpt);
	listing->dumps.len = listing->excerpts.len = 0;
}

/* After a failure, which pieces have code would depend on -j. */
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
	dumps_start_excerpts(listing, units);
	vec_each(unit, units)
		if (unit->pieces.len && !unit->objdump)
			return msg_error(
				"%s: no objdump for its architecture is on PATH; install llvm "
				"(apt install llvm) or name one with --objdump",
				unit->image.files.code->path);
	dumps_finish(listing);
	vec_each(unit, units)
		if (unit->pieces.len)
			start_round(listing, unit,
				    (struct round){ -1, gap_worth_listing(unit),
						    share_of(listing, unit) });
	dumps_finish(listing);
	/* Data between functions can throw a merged dump out of step. */
	vec_each(unit, units)
		if (pieces_with_code(unit) && !unit->failure)
			start_round(listing, unit, (struct round){ -1 });
	dumps_finish(listing);
	vec_each(unit, units)
		settle(unit);
	return 0;
}
