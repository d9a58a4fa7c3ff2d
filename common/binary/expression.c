#include "common/binary/expression.h"

#include <dwarf.h>

enum { DEPTH_MAX = 16 };

struct operands {
	uint64_t at[DEPTH_MAX];
	size_t len;
};

static bool push(struct operands *stack, uint64_t value)
{
	if (stack->len == DEPTH_MAX)
		return false;
	stack->at[stack->len++] = value;
	return true;
}

static bool combine(unsigned atom, uint64_t a, uint64_t b, uint64_t *result)
{
	const struct {
		unsigned atom;
		uint64_t result;
	} results[] = {
		{ DW_OP_plus, a + b },
		{ DW_OP_minus, a - b },
		{ DW_OP_mul, a * b },
		{ DW_OP_and, a & b },
		{ DW_OP_or, a | b },
		{ DW_OP_xor, a ^ b },
		{ DW_OP_shl, b < 64 ? a << b : 0 },
		{ DW_OP_shr, b < 64 ? a >> b : 0 },
		{ DW_OP_eq, a == b },
		{ DW_OP_ne, a != b },
		{ DW_OP_ge, (int64_t)a >= (int64_t)b },
		{ DW_OP_gt, (int64_t)a > (int64_t)b },
		{ DW_OP_le, (int64_t)a <= (int64_t)b },
		{ DW_OP_lt, (int64_t)a < (int64_t)b },
	};

	for (size_t i = 0; i < COUNT_OF(results); i++) {
		if (results[i].atom == atom) {
			*result = results[i].result;
			return true;
		}
	}
	return false;
}

static bool apply_to_stack(const Dwarf_Op *op, struct operands *stack, struct frame_state *state)
{
	uint64_t *top = stack->len ? &stack->at[stack->len - 1] : NULL;

	if (!top)
		return false;
	switch (op->atom) {
	case DW_OP_deref:
		return state_read(state, *top, top);
	case DW_OP_plus_uconst:
		*top += op->number;
		return true;
	case DW_OP_dup:
		return push(stack, *top);
	case DW_OP_drop:
		stack->len--;
		return true;
	default:
		return --stack->len && combine(op->atom, top[-1], *top, &top[-1]);
	}
}

static bool apply(const Dwarf_Op *op, struct operands *stack, struct frame_state *state,
		  uint64_t frame_address)
{
	unsigned atom = op->atom;
	uint64_t value;

	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		return push(stack, atom - DW_OP_lit0);
	if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		return push(stack, op->number);
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return state_register(state, atom - DW_OP_breg0, &value) &&
		       push(stack, value + op->number);
	if (atom == DW_OP_bregx || atom == DW_OP_regx)
		return state_register(state, op->number, &value) &&
		       push(stack, value + (atom == DW_OP_bregx ? op->number2 : 0));
	if (atom == DW_OP_call_frame_cfa)
		return push(stack, frame_address);
	return atom == DW_OP_stack_value || atom == DW_OP_nop || apply_to_stack(op, stack, state);
}

bool expression_evaluate(const struct cfi_place *place, struct frame_state *state,
			 uint64_t frame_address, uint64_t *result, bool *is_value)
{
	unsigned last = place->ops[place->op_count - 1].atom;
	struct operands stack = { .len = 0 };

	for (size_t i = 0; i < place->op_count; i++)
		if (!apply(&place->ops[i], &stack, state, frame_address))
			return false;
	*is_value = last == DW_OP_stack_value || last == DW_OP_regx;
	*result = stack.len ? stack.at[stack.len - 1] : 0;
	return stack.len;
}
