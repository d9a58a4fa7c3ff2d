/* The instruction lines of GNU objdump and llvm-objdump. Declared in listing.h. */
#include "common/binary/demangle.h"
#include "listing.h"

static bool is_x86(unsigned machine)
{
	return machine == EM_X86_64 || machine == EM_386;
}

bool syntax_is_prefix(const char *text)
{
	return text_is(text, "lock") || text_is(text, "rep") || text_is(text, "repne") ||
	       text_is(text, "xacquire") || text_is(text, "xrelease");
}

static void add_tidied(struct buf *to, struct str text)
{
	char *start = buf_room(to, text.len), *next = start;

	for (size_t i = 0; i < text.len; i++) {
		if (!is_blank(text.at[i]))
			*next++ = text.at[i];
		else if (next > start && next[-1] != ' ')
			*next++ = ' ';
	}
	to->len += (size_t)(next - start);
}

/* Elsewhere is_branch only guesses, and takes in the likes of MIPS's "break 0x7". */
static bool knows_branches(unsigned machine)
{
	return is_x86(machine) || machine == EM_AARCH64 || machine == EM_ARM || machine == EM_RISCV;
}

static bool is_branch(unsigned machine, struct str text)
{
	if (is_x86(machine)) {
		if (!str_skip(&text, "bnd ") && !str_skip(&text, "notrack "))
			str_skip(&text, "addr32 ");
		return text.at[0] == 'j' || str_starts(text, "call") || str_starts(text, "loop") ||
		       str_starts(text, "xbegin");
	}
	/* RISC-V's jr and jalr go through a register; its bclr, bext and so on work on bits. */
	if (machine == EM_RISCV)
		return str_starts(text, "j ") || str_starts(text, "jal ") ||
		       str_starts(text, "beq") || str_starts(text, "bne") ||
		       str_starts(text, "blt") || str_starts(text, "ble") ||
		       str_starts(text, "bgt") || str_starts(text, "bge");
	return (text.at[0] == 'b' && !str_starts(text, "bkpt") && !str_starts(text, "brk") &&
		!str_starts(text, "bti") && !str_starts(text, "bf") && !str_starts(text, "bic")) ||
	       text.at[0] == 'j' || str_starts(text, "cb") || str_starts(text, "tbz") ||
	       str_starts(text, "tbnz");
}

/* Where the instruction's operands end: before any comment or "<symbol>". */
static size_t operands_end(unsigned machine, struct str text)
{
	size_t comment = str_find(text, machine == EM_AARCH64 ? " //"
					: machine == EM_ARM   ? " @"
							      : " #");

	return MIN(MIN(comment, str_find(text, " <")), text.len);
}

/* A direct branch ends in its target. objdump's name for it is unreliable, so that is dropped. */
static uint64_t take_target(unsigned machine, struct buf *text, size_t start)
{
	struct str whole = str_from(buf_view(text), start),
		   operands = str_first(whole, operands_end(machine, whole));
	size_t last = operands.len;
	uint64_t target;

	while (last && operands.at[last - 1] != ' ' && operands.at[last - 1] != ',')
		last--;
	if (!last || !str_to_hex(str_from(operands, last), &target))
		return NONE;
	/* Registers such as a5 and d0, and plain numbers, read as hex too. */
	if (!str_starts(str_from(whole, operands.len), " <") &&
	    !(knows_branches(machine) && str_starts(str_from(operands, last), "0x")))
		return NONE;
	text->len = start + last;
	buf_hex(text, target);
	return target;
}

/* Names the variable in a comment such as "# 41a0 <_ZL4sink+0x8>". objdump -C would be slower. */
static void demangle_comment(struct buf *text, size_t start)
{
	struct str whole = str_from(buf_view(text), start);
	size_t open = str_ends(whole, ">") ? str_find_last(whole, " <_Z") : NOT_FOUND;
	struct str inside = str_from(whole, open == NOT_FOUND ? open : open + 2);
	size_t end = MIN(str_find(inside, "+0x"), inside.len - 1);
	const char *name, *rest;

	if (open == NOT_FOUND)
		return;
	name = demangle(intern(str_first(inside, end)));
	rest = intern(str_from(inside, end));
	text->len -= inside.len;
	buf_printf(text, "%s%s", name, rest);
}

bool syntax_parse(unsigned machine, struct str line, struct instruction *instruction,
		  struct buf *text)
{
	size_t start = text->len;

	line = str_trim(line);
	if (!str_take_hex(&line, &instruction->vaddr) || !str_skip(&line, ":") || !line.len ||
	    !is_blank(line.at[0]))
		return false;
	add_tidied(text, line);
	instruction->target = is_branch(machine, str_from(buf_view(text), start))
				      ? take_target(machine, text, start)
				      : NONE;
	demangle_comment(text, start);
	return true;
}
