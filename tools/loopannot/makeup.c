#include "makeup.h"

#include "lanes.h"

/* A few vector instructions in a long loop, as in an interpreter, do not make it a vector loop. */
enum { MOST_INSTRUCTIONS_PER_PACKED = 20 };

static void add_lanes(struct makeup *makeup, enum lanes lanes, uint64_t bits)
{
	makeup->scalar_data += lanes == LANES_ONE;
	makeup->packed += lanes == LANES_PACKED;
	if (lanes == LANES_PACKED)
		makeup->packed_bits = MAX(makeup->packed_bits, bits);
	if (lanes == LANES_MOVED)
		makeup->moved_bits = MAX(makeup->moved_bits, bits);
}

/* True if the operands name a register such as z3 or tmm0. */
static bool has_register(struct str operands, const char *bank)
{
	for (size_t i = 0; i < operands.len; i++) {
		struct str rest = str_from(operands, i);

		if ((!i || !is_word(operands.at[i - 1])) && str_skip(&rest, bank) && rest.len &&
		    is_digit(rest.at[0]))
			return true;
	}
	return false;
}

/* With an index it is an array on the stack. */
static bool is_x86_stack_slot(struct str address, bool has_frame_pointer)
{
	str_skip(&address, "%");
	return (str_skip(&address, "rsp") || (has_frame_pointer && str_skip(&address, "rbp"))) &&
	       !ANY(address, str_has, ",", "*", "r");
}

/* These need no lock prefix. */
static bool is_x86_atomic(struct str name)
{
	return ANY(name, str_starts, "xchg", "aadd", "aand", "aor", "axor") ||
	       (str_starts(name, "cmp") && str_ends(name, "xadd"));
}

static void add_x86(struct makeup *makeup, const struct operation *operation,
		    bool has_frame_pointer)
{
	struct opcode opcode = operation->opcode;
	bool in_memory =
		operation->address.len && !ANY(opcode.name, str_starts, "lea", "nop", "prefetch");

	makeup->atomics += opcode.locked || (in_memory && is_x86_atomic(opcode.name));
	makeup->spills += in_memory && is_x86_stack_slot(operation->address, has_frame_pointer);
	if (has_register(opcode.operands, "tmm"))
		makeup->vectors = VECTORS_TILES;
	else if (operation->bits)
		add_lanes(makeup, lanes_follow(makeup->held, operation), operation->bits);
	else
		makeup->scalar_data += in_memory;
}

static uint64_t arm64_bits(struct str operands)
{
	if (str_starts(operands, "q") || ANY(operands, str_has, ".16b", ".8h", ".4s", ".2d", ".1q"))
		return 128;
	return ANY(operands, str_has, ".8b", ".4h", ".2s", ".1d") ? 64 : 0;
}

static bool is_arm64_atomic(struct str name, const char *callee)
{
	/* Of an exclusive pair, the store counts. The callees are libgcc's atomic operations. */
	if (ANY(name, str_starts, "stxr", "stlxr", "stxp", "stlxp", "cas", "swp"))
		return true;
	if (str_skip(&name, "ld") || str_skip(&name, "st"))
		return ANY(name, str_starts, "add", "clr", "eor", "set", "smax", "smin", "umax",
			   "umin");
	return callee &&
	       ANY(str_of(callee), str_starts, "__aarch64_ld", "__aarch64_cas", "__aarch64_swp");
}

static enum lanes arm64_lanes(struct str name, bool in_memory)
{
	if (in_memory || ANY(name, str_is, "bit", "bif", "bsl"))
		return LANES_MOVED;
	/* cnt and uaddlv are how one number's bits are counted. */
	return ANY(name, str_starts, "mov", "fmov", "mvni", "dup", "ext", "zip", "uzp", "trn",
		   "tbl", "tbx", "rev", "cnt", "uaddlv", "addv")
		       ? LANES_ARRANGED
		       : LANES_PACKED;
}

static void add_arm64(struct makeup *makeup, const struct operation *operation,
		      bool has_frame_pointer)
{
	struct opcode opcode = operation->opcode;
	struct str address = operation->address, base = str_cut(&address, ',');
	bool in_memory = ANY(opcode.name, str_starts, "ld", "st");
	uint64_t bits = arm64_bits(opcode.operands);

	makeup->spills += in_memory && (!address.len || str_has(address, "#")) &&
			  (str_is(base, "sp") || (has_frame_pointer && str_is(base, "x29")));
	if (has_register(opcode.operands, "za") || ANY(opcode.operands, str_has, "za[", "za."))
		makeup->vectors = VECTORS_TILES;
	else if (has_register(opcode.operands, "z"))
		makeup->vectors = MAX(makeup->vectors, VECTORS_SCALABLE);
	else if (bits)
		add_lanes(makeup, arm64_lanes(opcode.name, in_memory), bits);
	else
		makeup->scalar_data += in_memory || str_starts(opcode.name, "f");
}

/* A function for whole vectors, such as libmvec's _ZGVdN4v_sin, has their kind in its name. */
static void add_call(struct makeup *makeup, const char *callee)
{
	struct str name = text_bytes(callee);

	makeup->calls++;
	if (str_skip(&name, "_ZGV") && name.len && strchr("bcden", name.at[0]))
		add_lanes(makeup, LANES_PACKED,
			  name.at[0] == 'e'          ? 512
			  : strchr("cd", name.at[0]) ? 256
						     : 128);
	else
		makeup->scalar_data++;
	memset(makeup->held, 0, sizeof(makeup->held));
}

void makeup_add(struct makeup *makeup, enum machine machine, bool has_frame_pointer,
		const struct insn *insn)
{
	const struct operation operation = decode_operation(machine, insn);
	struct str name = operation.opcode.name;

	makeup->all++;
	makeup->undecoded |= ANY(name, str_is, "<unknown>", "(bad)", ".inst");
	makeup->divisions += str_has(name, "div");
	makeup->square_roots += str_has(name, "sqrt");
	if (opcode_is_call(operation.opcode))
		add_call(makeup, insn->callee);
	if (machine == MACHINE_X86) {
		add_x86(makeup, &operation, has_frame_pointer);
	} else {
		makeup->atomics += is_arm64_atomic(name, insn->callee);
		add_arm64(makeup, &operation, has_frame_pointer);
	}
}

uint64_t makeup_vector_bits(const struct makeup *makeup)
{
	if (makeup->vectors != VECTORS_FIXED)
		return NONE;
	if (makeup->packed && makeup->all <= makeup->packed * MOST_INSTRUCTIONS_PER_PACKED)
		return makeup->packed_bits;
	return makeup->scalar_data ? 0 : makeup->moved_bits;
}
