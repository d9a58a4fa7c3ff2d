#include "sums.h"

/* Sets of registers, by the values that they had when the iteration began. */
struct origin {
	uint32_t copied;   /* the one that this value is */
	uint32_t added_to; /* those from which scalar additions alone lead to it */
};

/* The operands to which a scalar operation adds, as bits. */
static unsigned x86_addends(struct operation operation)
{
	struct str name = operation.opcode.name;
	unsigned first = str_skip(&name, "v") ? 1U << 1 : 1U << 0;

	if (!str_chop(&name, "ss") && !str_chop(&name, "sd"))
		return 0;
	if (str_is(name, "add") || str_is(name, "sub"))
		return str_is(name, "add") ? first | first << 1 : first;
	if (!str_skip(&name, "fmadd") && !str_skip(&name, "fnmadd"))
		return 0;
	return str_is(name, "231") ? 1U << 0 : str_is(name, "132") ? 1U << 1 : 1U << 2;
}

static unsigned arm64_addends(struct operation operation)
{
	/* SVE's addition of one lane after the other. */
	if (str_is(operation.opcode.name, "fadda"))
		return 1U << 2;
	if (str_has(operation.opcode.operands, "."))
		return 0;
	if (str_is(operation.opcode.name, "fadd"))
		return 1U << 1 | 1U << 2;
	if (str_is(operation.opcode.name, "fsub"))
		return 1U << 1;
	return str_is(operation.opcode.name, "fmadd") || str_is(operation.opcode.name, "fmsub")
		       ? 1U << 3
		       : 0;
}

static bool only_reads(struct str name)
{
	return str_has(name, "comis") || str_starts(name, "fcmp") || str_starts(name, "st");
}

static void follow(struct origin *origins, enum machine machine, const struct insn *insn)
{
	struct operation operation = decode_operation(machine, insn);
	struct origin result = { 0 };
	unsigned addends;

	if (operation.operands[0] == NO_REGISTER || only_reads(operation.opcode.name))
		return;
	addends = machine == MACHINE_X86 ? x86_addends(operation) : arm64_addends(operation);
	if (str_has(operation.opcode.name, "mov") && operation.count > 1)
		result = origins[operation.operands[operation.count - 1]];
	for (unsigned i = 0; i < OPERANDS; i++)
		if (addends & 1U << i)
			result.added_to |= origins[operation.operands[i]].copied |
					   origins[operation.operands[i]].added_to;
	origins[operation.operands[0]] = result;
}

uint64_t sums_carried(const struct flow *flow, const struct natural_loop *loop)
{
	struct origin origins[REGISTERS + 1] = { 0 }; /* the last stands for memory */
	uint64_t count = 0;

	for (unsigned i = 0; i < REGISTERS; i++)
		origins[i].copied = 1U << i;
	vec_each_ptr(block, &loop->blocks)
		for (uint32_t i = block->first; i < block->end; i++)
			follow(origins, flow->machine, flow->code.at[i]);
	for (unsigned i = 0; i < REGISTERS; i++)
		count += origins[i].added_to >> i & 1;
	return count;
}
