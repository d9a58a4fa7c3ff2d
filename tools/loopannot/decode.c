#include "decode.h"

/* asmannot reads a callee's code, but cannot where that is in another file or switches stacks. */
static bool is_known_not_to_return(const char *callee)
{
	struct str name = str_of(callee);

	str_chop(&name, "@plt");
	return ANY(name, str_is, "abort", "exit", "_exit", "_Exit", "quick_exit", "err", "errx",
		   "verr", "verrx", "__assert", "__assert_fail", "__assert_perror_fail",
		   "__assert2", "__stack_chk_fail", "__chk_fail", "__fortify_fail", "longjmp",
		   "_longjmp", "siglongjmp", "__longjmp_chk", "pthread_exit", "thrd_exit",
		   "_Unwind_Resume", "__cxa_rethrow", "__cxa_bad_cast", "__cxa_bad_typeid",
		   "__cxa_call_unexpected", "__cxa_call_terminate", "_gfortran_runtime_error",
		   "_gfortran_runtime_error_at", "__gnat_raise_exception", "_d_throw",
		   "_d_throw_exception", "_d_assert", "_d_assertp", "_d_assert_msg",
		   "runtime.gopanic", "runtime.throw") ||
	       ANY(name, str_starts, "__cxa_throw", "std::__throw_", "std::terminate(",
		   "std::rethrow_exception(", "std::__glibcxx_assert_fail(",
		   "core::panicking::", "runtime.panic", "runtime.goPanic", "_gfortran_os_error",
		   "_gfortran_stop_", "_gfortran_error_stop_", "__gnat_rcheck_", "_d_arraybounds",
		   "caml_raise", "caml_ml_array_bound_error") ||
	       (str_starts(name, "__asan_report_") && !str_ends(name, "_noabort")) ||
	       (str_starts(name, "__ubsan_handle_") && str_ends(name, "_abort")) ||
	       /* Go's check of the stack starts the function again, which is no loop. */
	       str_starts(name, "runtime.morestack");
}

enum transfer decode_transfer(enum machine machine, const struct insn *insn)
{
	enum transfer transfer = opcode_transfer(machine, insn->text, insn->target != NONE);

	/* What follows a call that never returns is other code, which would seem to close a loop.
	 */
	if (transfer == GOES_ON && (insn->returns == RETURNS_NEVER ||
				    (insn->callee && is_known_not_to_return(insn->callee))))
		return STOPS;
	return transfer;
}

bool decode_sets_frame_pointer(const struct insn *insn)
{
	struct opcode opcode = opcode_of(insn->text);

	return ANY(opcode.name, str_starts, "mov", "add") &&
	       ANY(opcode.operands, str_starts, "%rsp,%rbp", "%rsp, %rbp", "rbp,rsp", "rbp, rsp",
		   "x29, sp");
}

/* Takes "xmm" and its like. Returns the width, or 0. */
static uint64_t take_x86_bank(struct str *operand)
{
	str_skip(operand, "%");
	return str_skip(operand, "xmm")   ? 128
	       : str_skip(operand, "ymm") ? 256
	       : str_skip(operand, "zmm") ? 512
	       : str_skip(operand, "mm")  ? 64
					  : 0;
}

static unsigned float_register(enum machine machine, struct str operand, uint64_t *widest)
{
	uint64_t number, bits = 0;

	operand = str_trim(operand);
	if (machine == MACHINE_X86 ? !(bits = take_x86_bank(&operand))
				   : !operand.len || !strchr("hsdqv", operand.at[0]))
		return NO_REGISTER;
	operand = str_from(operand, machine != MACHINE_X86);
	if (!str_take_dec(&operand, &number) || number >= REGISTERS)
		return NO_REGISTER;
	*widest = MAX(*widest, bits);
	return (unsigned)number;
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

static struct str address_in(struct str operands)
{
	bool is_square = str_has(operands, "[");

	/* x87's registers are spelled st(1). */
	if (!is_square && str_has(operands, "st("))
		return str_first(operands, 0);
	str_cut(&operands, is_square ? '[' : '(');
	return str_cut(&operands, is_square ? ']' : ')');
}

struct operation decode_operation(enum machine machine, const struct insn *insn)
{
	struct operation operation = { opcode_of(insn->text),
				       { NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER } };
	struct str rest = operation.opcode.operands;
	bool destination_is_last = machine == MACHINE_X86 && str_has(rest, "%");

	operation.address = address_in(rest);
	while (rest.len) {
		unsigned operand = float_register(machine, take_operand(&rest), &operation.bits);

		if (destination_is_last)
			memmove(operation.operands + 1, operation.operands,
				(OPERANDS - 1) * sizeof(*operation.operands));
		if (destination_is_last || operation.count < OPERANDS)
			operation.operands[destination_is_last ? 0 : operation.count] = operand;
		operation.count += operation.count < OPERANDS;
	}
	return operation;
}
