#include "sums.h"

enum { REGISTERS = 32, OPERANDS = 4, NO_REGISTER = REGISTERS };

/* Sets of registers, by the values that they had when the iteration began. */
struct origin {
	uint32_t copied;   /* the one that this value is */
	uint32_t added_to; /* those from which scalar additions alone lead to it */
};

/* The operands have the destination first. */
struct operation {
	struct str name;
	unsigned operands[OPERANDS], count;
};

static unsigned float_register(enum machine machine, struct str operand)
{
	uint64_t number;

	operand = str_trim(operand);
	str_skip(&operand, "%");
	if (!operand.len || !strchr(machine == MACHINE_X86 ? "xyz" : "hsdqv", operand.at[0]))
		return NO_REGISTER;
	operand = str_from(operand, 1);
	if (machine == MACHINE_X86 && !str_skip(&operand, "mm"))
		return NO_REGISTER;
	return str_take_dec(&operand, &number) && number < REGISTERS ? (unsigned)number
								     : NO_REGISTER;
}

/* An address has commas of its own. */
static struct str take_operand(struct str *rest)
{
	struct str operand = *rest;
	int depth = 0;

	for (operand.len = 0; operand.len < rest->len; operand.len++) {
		char c = rest->at[operand.len];

		if (c == ',' && !depth)
			break;
		depth += (c == '(' || c == '[') - (c == ')' || c == ']');
	}
	*rest = str_from(*rest, MIN(operand.len + 1, rest->len));
	return operand;
}

static struct operation parse(enum machine machine, const struct insn *insn)
{
	size_t name_len = strcspn(insn->text, " \t");
	struct str rest = str_of(insn->text + name_len);
	struct operation operation = { { insn->text, name_len },
				       { NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER } };
	bool destination_is_last = machine == MACHINE_X86 && str_has(rest, "%");

	if (machine == MACHINE_X86)
		rest = str_first(rest, str_find(rest, "#"));
	for (; rest.len && operation.count < OPERANDS; operation.count++) {
		if (destination_is_last)
			memmove(operation.operands + 1, operation.operands,
				(OPERANDS - 1) * sizeof(*operation.operands));
		operation.operands[destination_is_last ? 0 : operation.count] =
			float_register(machine, take_operand(&rest));
	}
	return operation;
}

/* The operands to which a scalar operation adds, as bits. */
static unsigned x86_addends(struct operation operation)
{
	struct str name = operation.name;
	unsigned first = str_skip(&name, "v") ? 1U << 1 : 1U << 0;

	if (!str_chop(&name, "ss") && !str_chop(&name, "sd"))
		return 0;
	if (str_is(name, "add") || str_is(name, "sub"))
		return str_is(name, "add") ? first | first << 1 : first;
	if (!str_skip(&name, "fmadd") && !str_skip(&name, "fnmadd"))
		return 0;
	return str_is(name, "231") ? 1U << 0 : str_is(name, "132") ? 1U << 1 : 1U << 2;
}

static unsigned arm64_addends(struct operation operation, const char *text)
{
	if (strchr(text, '.'))
		return 0;
	if (str_is(operation.name, "fadd"))
		return 1U << 1 | 1U << 2;
	if (str_is(operation.name, "fsub"))
		return 1U << 1;
	return str_is(operation.name, "fmadd") || str_is(operation.name, "fmsub") ? 1U << 3 : 0;
}

static bool only_reads(struct str name)
{
	return str_has(name, "comis") || str_starts(name, "fcmp") || str_starts(name, "st");
}

static void follow(struct origin *origins, enum machine machine, const struct insn *insn)
{
	struct operation operation = parse(machine, insn);
	struct origin result = { 0 };
	unsigned addends;

	if (operation.operands[0] == NO_REGISTER || only_reads(operation.name))
		return;
	addends = machine == MACHINE_X86 ? x86_addends(operation)
					 : arm64_addends(operation, insn->text);
	if (str_has(operation.name, "mov") && operation.count > 1)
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
