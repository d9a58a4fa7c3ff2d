/*
 * Finds the callees whose code has no way back. What follows a call to one belongs to another path,
 * and would seem to close a loop. Declared in listing.h.
 */
#include "common/binary/decode.h"
#include "common/binary/opcode.h"
#include "listing.h"

/* Functions that report an error and give up are short. */
enum { CALLEE_MAX_BYTES = 4096 };

static bool holds(const struct symbol *symbol, uint64_t vaddr)
{
	return vaddr - symbol->start < symbol->size;
}

/* Most functions have a return, and need no disassembler. */
static bool has_return(const struct binary *code, const struct symbol *symbol)
{
	return decode_has_return(code, str_first(binary_bytes(code, symbol->start), symbol->size));
}

/* The targets of the branches in a unit's pieces. */
static struct numbering branch_targets(const struct unit *unit)
{
	struct numbering targets = { 0 };

	vec_each(piece, &unit->pieces)
		vec_each(instruction, &piece->code)
			if (instruction->target != NONE &&
			    !opcode_is_call(opcode_of(instruction->text)))
				numbering_intern(&targets, instruction->target);
	return targets;
}

/* Code that only the call leads to was put there because the call returns. */
static bool other_path_follows(const struct piece *piece, const struct instruction *call,
			       const struct numbering *targets)
{
	return call != vec_last(&piece->code) &&
	       (numbering_find(targets, call[1].vaddr) != NO_INDEX ||
		opcode_is_padding(opcode_of(call[1].text)));
}

/* A unit whose pieces are the callees in doubt. */
static struct unit suspects_of(const struct unit *unit)
{
	struct unit suspects = { unit->image, .objdump = unit->objdump, .is_llvm = unit->is_llvm,
				 .hides_debug_file = unit->hides_debug_file };
	struct numbering targets = branch_targets(unit);
	GROUPS(struct piece) callees = { 0 };

	vec_each(piece, &unit->pieces)
		vec_each(call, &piece->code) {
			const struct symbol *callee;

			if (call->target == NONE || !opcode_is_call(opcode_of(call->text)) ||
			    !other_path_follows(piece, call, &targets))
				continue;
			callee = symtab_find(&unit->image.symbols, call->target);
			if (callee && callee->start == call->target &&
			    callee->size <= CALLEE_MAX_BYTES &&
			    !str_ends(str_of(callee->name), "@plt") &&
			    !has_return(unit->image.files.code, callee))
				group_of(&callees, KEY(callee->start), *callee);
		}
	vec_rank(callee, &callees, callee->symbol.start);
	vec_each(callee, &callees)
		vec_add(&suspects.pieces, *callee);
	return suspects;
}

/* True unless every path ends in a call, a trap or an endless loop. */
static bool may_return(enum machine machine, const struct piece *piece)
{
	bool runs_off_end = true;

	vec_each(instruction, &piece->code) {
		struct opcode opcode = opcode_of(instruction->text);
		enum transfer transfer =
			opcode_transfer(machine, instruction->text, instruction->target != NONE);

		if (opcode_is_call(opcode) || opcode_is_trap(opcode))
			runs_off_end = false;
		else if (transfer != GOES_ON && !holds(&piece->symbol, instruction->target))
			return true;
		else if (!opcode_is_padding(opcode))
			runs_off_end = transfer != JUMPS;
	}
	return runs_off_end;
}

int listing_find_dead_ends(struct listing *listing)
{
	struct units suspects = { 0 };

	vec_each(unit, &listing->units)
		vec_add(&suspects,
			unit->pieces.len && machine_of_elf(unit->image.files.code->machine) !=
						    MACHINE_OTHER
				? suspects_of(unit)
				: (struct unit){ 0 });
	if (listing_disassemble(listing, &suspects) < 0)
		return -1;
	for (size_t i = 0; i < suspects.len; i++)
		vec_each(piece, &suspects.at[i].pieces)
			if (!may_return(machine_of_elf(suspects.at[i].image.files.code->machine),
					piece))
				numbering_intern(&listing->units.at[i].dead_ends,
						 piece->symbol.start);
	return 0;
}
