#include "decode.h"

/* A few vector instructions in a long loop, as in an interpreter, do not make it a vector loop. */
enum { MOST_INSTRUCTIONS_PER_PACKED = 20 };

struct parts {
	struct str name, operands;
	bool locked;
};

static bool matches_any(struct str text, bool (*matches)(struct str, const char *),
			const char *const *words)
{
	for (; *words; words++)
		if (matches(text, *words))
			return true;
	return false;
}

#define ANY(text, matches, ...)                                                                    \
	matches_any(text, matches, (const char *const[]){ __VA_ARGS__, NULL })

static struct parts split(const struct insn *insn)
{
	struct parts parts = { .operands = str_of(insn->text) };

	do {
		/* asmannot --verbatim keeps objdump's tabs and repeated spaces. */
		parts.name = str_first(parts.operands, strcspn(parts.operands.at, " \t"));
		parts.operands = str_trim_start(str_from(parts.operands, parts.name.len));
		parts.locked |= str_is(parts.name, "lock");
	} while (parts.operands.len && ANY(parts.name, str_is, "lock", "rep", "repz", "bnd",
					   "notrack", "addr32", "data16", "cs", "ds"));
	return parts;
}

/* What follows such a call is other code, which would seem to close a loop. */
static bool never_returns(const char *callee)
{
	struct str name = str_of(callee);

	str_chop(&name, "@plt");
	return ANY(name, str_is, "abort", "exit", "_exit", "__assert_fail", "__stack_chk_fail",
		   "__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "longjmp", "siglongjmp",
		   "__longjmp_chk", "pthread_exit") ||
	       ANY(name, str_starts, "std::__throw_", "std::terminate(",
		   "core::panicking::", "runtime.panic", "runtime.gopanic", "runtime.throw",
		   "__asan_report_");
}

static bool is_call(struct str name)
{
	return str_starts(name, "call") || str_starts(name, "blr") ||
	       ANY(name, str_is, "bl", "blx", "jal", "jalr", "brasl");
}

/* A jump through a fixed slot, or through the linker's registers, goes to another function. */
static bool is_tail_call(enum machine machine, struct str operands)
{
	return machine == MACHINE_X86 ? ANY(operands, str_has, "(%rip)", "[rip")
				      : ANY(operands, str_is, "x16", "x17", "lr", "ra");
}

enum transfer decode_transfer(enum machine machine, const struct insn *insn)
{
	struct parts parts;

	/* Most instructions are ruled out by their first letter. */
	if (insn->target == NONE && machine != MACHINE_OTHER && !strchr("bdhijnru", insn->text[0]))
		return GOES_ON;
	parts = split(insn);
	if (insn->target != NONE) {
		/* Go's check of the stack starts the function again, which is no loop. */
		if (is_call(parts.name))
			return insn->callee && (never_returns(insn->callee) ||
						str_starts(str_of(insn->callee),
							   "runtime.morestack"))
				       ? STOPS
				       : GOES_ON;
		return ANY(parts.name, str_is, "jmp", "jmpq", "b", "b.n", "b.w", "j") ? JUMPS
										      : BRANCHES;
	}
	if (ANY(parts.name, str_is, "jmp", "jmpq", "br", "bx", "jr", "bctr", "tbb", "tbh"))
		return is_tail_call(machine, parts.operands) ? STOPS : JUMPS_INDIRECTLY;
	if (str_starts(parts.name, "ret") || ANY(parts.name, str_is, "ud2", "int3", "brk", "udf") ||
	    (machine == MACHINE_OTHER &&
	     (str_is(parts.name, "blr") || str_ends(parts.operands, "pc}"))))
		return STOPS;
	return GOES_ON;
}

bool decode_is_padding(const struct insn *insn)
{
	struct parts parts = split(insn);

	return str_starts(parts.name, "nop") || str_is(parts.name, "int3") ||
	       (str_is(parts.name, "xchg") && ANY(parts.operands, str_is, "%ax,%ax", "ax,ax"));
}

bool decode_sets_frame_pointer(const struct insn *insn)
{
	struct parts parts = split(insn);

	return ANY(parts.name, str_starts, "mov", "add") &&
	       ANY(parts.operands, str_starts, "%rsp,%rbp", "%rsp, %rbp", "rbp,rsp", "rbp, rsp",
		   "x29, sp");
}

static void add_packed(struct makeup *makeup, uint64_t bits)
{
	makeup->packed++;
	makeup->packed_bits = MAX(makeup->packed_bits, bits);
}

/* As in "pxor %xmm0,%xmm0", which only makes a constant. */
static bool repeats_operand(struct str operands)
{
	struct str first = str_trim(str_cut(&operands, ','));

	while (operands.len)
		if (!str_equal(first, str_trim(str_cut(&operands, ','))))
			return false;
	return true;
}

/* What stands in an operand's brackets; empty if none is in memory. */
static struct str address_in(struct str operands)
{
	bool is_square = str_has(operands, "[");

	str_cut(&operands, is_square ? '[' : '(');
	return str_cut(&operands, is_square ? ']' : ')');
}

/* With an index it is an array on the stack. */
static bool is_x86_stack_slot(struct str address, bool has_frame_pointer)
{
	str_skip(&address, "%");
	return (str_skip(&address, "rsp") || (has_frame_pointer && str_skip(&address, "rbp"))) &&
	       !ANY(address, str_has, ",", "*", "r");
}

static void add_x86_vector(struct makeup *makeup, struct parts parts, uint64_t bits)
{
	struct str name = parts.name;
	bool is_float;

	str_skip(&name, "v");
	is_float = ANY(name, str_ends, "ps", "pd", "ph");
	if (repeats_operand(parts.operands) && ANY(name, str_starts, "xor", "pxor", "pcmp", "psub"))
		return;
	if (ANY(name, str_starts, "padd", "psub", "pmul", "pmadd", "pmin", "pmax", "pavg", "pabs",
		"psad", "psll", "psrl", "psra", "pcmp", "pand", "por", "pxor", "pdp", "phadd",
		"prol", "pror", "popcnt", "cvtdq", "cvtp", "cvttp") ||
	    (is_float &&
	     ANY(name, str_starts, "add", "sub", "mul", "div", "sqrt", "rsqrt", "rcp", "min", "max",
		 "fm", "fnm", "cmp", "round", "rndscale", "hadd", "hsub", "dp")))
		add_packed(makeup, bits);
	else if (ANY(name, str_ends, "ss", "sd") && !str_starts(name, "broadcast"))
		makeup->scalar_data++;
	else if (ANY(name, str_starts, "and", "or", "xor", "pternlog") ||
		 (address_in(parts.operands).len &&
		  ANY(name, str_starts, "movap", "movup", "movdq", "movnt")))
		makeup->moved_bits = MAX(makeup->moved_bits, bits);
}

static void add_x86(struct makeup *makeup, struct parts parts, bool has_frame_pointer)
{
	struct str address = address_in(parts.operands);
	bool in_memory = address.len && !ANY(parts.name, str_starts, "lea", "nop", "prefetch");

	makeup->atomics += parts.locked || (in_memory && str_starts(parts.name, "xchg"));
	makeup->spills += in_memory && is_x86_stack_slot(address, has_frame_pointer);
	if (str_has(parts.operands, "zmm"))
		add_x86_vector(makeup, parts, 512);
	else if (str_has(parts.operands, "ymm"))
		add_x86_vector(makeup, parts, 256);
	else if (str_has(parts.operands, "xmm"))
		add_x86_vector(makeup, parts, 128);
	else
		makeup->scalar_data += in_memory;
}

static uint64_t arm64_bits(struct str operands)
{
	if (str_starts(operands, "q") || ANY(operands, str_has, ".16b", ".8h", ".4s", ".2d"))
		return 128;
	return ANY(operands, str_has, ".8b", ".4h", ".2s") ? 64 : 0;
}

static bool is_arm64_atomic(struct parts parts, const char *callee)
{
	/* Of an exclusive pair, the store counts. The callees are libgcc's atomic operations. */
	return ANY(parts.name, str_starts, "stxr", "stlxr", "stxp", "stlxp", "cas", "swp", "ldadd",
		   "ldclr", "ldeor", "ldset", "ldsm", "ldum", "stadd", "stclr", "steor", "stset") ||
	       (callee &&
		ANY(str_of(callee), str_starts, "__aarch64_ld", "__aarch64_cas", "__aarch64_swp"));
}

static void add_arm64(struct makeup *makeup, struct parts parts, bool has_frame_pointer)
{
	struct str address = address_in(parts.operands), base = str_cut(&address, ',');
	bool in_memory = ANY(parts.name, str_starts, "ld", "st");
	uint64_t bits = arm64_bits(parts.operands);

	makeup->spills += in_memory && (!address.len || str_has(address, "#")) &&
			  (str_is(base, "sp") || (has_frame_pointer && str_is(base, "x29")));
	makeup->scalable |= ANY(parts.operands, str_starts, "z", "{z", "{ z");
	if (!bits)
		makeup->scalar_data += in_memory || str_starts(parts.name, "f");
	else if (in_memory || ANY(parts.name, str_is, "bit", "bif", "bsl"))
		makeup->moved_bits = MAX(makeup->moved_bits, bits);
	/* cnt and uaddlv are how one number's bits are counted. */
	else if (!ANY(parts.name, str_starts, "mov", "fmov", "mvni", "dup", "ext", "zip", "uzp",
		      "trn", "tbl", "rev", "cnt", "uaddlv", "addv"))
		add_packed(makeup, bits);
}

void makeup_add(struct makeup *makeup, enum machine machine, bool has_frame_pointer,
		const struct insn *insn)
{
	struct parts parts = split(insn);

	/* A symbol's name, in a comment or after a target, is no operand. */
	parts.operands = str_first(parts.operands, str_find(parts.operands, " <"));
	parts.operands = str_first(parts.operands, str_find(parts.operands, " # "));
	makeup->all++;
	makeup->undecoded |= ANY(parts.name, str_is, "<unknown>", "(bad)", ".inst");
	makeup->divisions += str_has(parts.name, "div");
	makeup->square_roots += str_has(parts.name, "sqrt");
	makeup->calls += is_call(parts.name);
	makeup->scalar_data += is_call(parts.name);
	if (machine == MACHINE_X86) {
		add_x86(makeup, parts, has_frame_pointer);
	} else {
		makeup->atomics += is_arm64_atomic(parts, insn->callee);
		add_arm64(makeup, parts, has_frame_pointer);
	}
}

uint64_t makeup_vector_bits(const struct makeup *makeup)
{
	if (makeup->scalable)
		return NONE;
	if (makeup->packed && makeup->all <= makeup->packed * MOST_INSTRUCTIONS_PER_PACKED)
		return makeup->packed_bits;
	return makeup->scalar_data ? 0 : makeup->moved_bits;
}
