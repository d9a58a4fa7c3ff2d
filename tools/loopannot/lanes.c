#include "lanes.h"

/* What a register holds. From 1 to 8: a load of so many bytes, which may be several small values.
 */
enum {
	HELD_UNKNOWN, /* set outside the loop, as constants are */
	HELD_ONE,
	HELD_HALVES = 9, /* the two halves of one integer, on its way to a double */
	HELD_MANY,
};

static bool is_scalar(struct str name)
{
	if (str_starts(name, "cvt"))
		return ANY(name, str_has, "si2", "ss2", "sd2", "sh2");
	/* In pminsd and its like, the s says signed. */
	return str_has(name, "comis") || (ANY(name, str_ends, "ss", "sd", "sh") &&
					  !ANY(name, str_starts, "p", "broadcast", "movrs"));
}

static bool arranges(struct str name)
{
	return ANY(name, str_has, "shuf", "unpck", "perm", "blend", "broadcast", "align", "movmsk",
		   "bcst") ||
	       ANY(name, str_starts, "pack", "ins", "pins", "extr", "pextr", "mov", "pmov",
		   "pslldq", "psrldq");
}

static bool is_bitwise(struct str name)
{
	return ANY(name, str_starts, "and", "or", "xor", "pand", "por", "pxor", "pternlog");
}

static bool moves_whole(struct str name)
{
	return ANY(name, str_starts, "movap", "movup", "movdq", "movnt", "movrs", "lddqu");
}

/* As in "pxor %xmm0,%xmm0". */
static bool makes_constant(struct str name, const struct operation *operation)
{
	const unsigned *last = &operation->operands[MIN(operation->count, 3) - 1];

	return operation->count > 1 && last[0] == last[-1] &&
	       ANY(name, str_starts, "xor", "pxor", "pcmpeq", "psub", "pternlog");
}

/* The size of the values that a packed instruction reads. */
static unsigned element_bytes(struct str name)
{
	if (is_bitwise(name))
		return 8;
	if (str_starts(name, "cvt"))
		name = str_cut(&name, '2');
	else if (ANY(name, str_ends, "muldq", "muludq", "sadbw"))
		return str_ends(name, "q") ? 4 : 1;
	if (ANY(name, str_ends, "ps", "tdq", "udq"))
		return 4;
	return ANY(name, str_ends, "pd", "q") ? 8
	       : str_ends(name, "d")          ? 4
	       : str_ends(name, "b")          ? 1
					      : 2;
}

/* The most that any operand which is read holds. Memory at a fixed address is taken for a constant.
 */
static unsigned held_by_sources(const uint8_t *held, const struct operation *operation)
{
	struct str name = operation->opcode.name;
	bool only_writes_first =
		ANY(name, str_starts, "v", "cvt", "mov", "round", "sqrt", "pabs") &&
		!ANY(name, str_starts, "vfm", "vfnm", "vpdp");
	unsigned most = operation->address.len && !str_has(operation->address, "rip")
				? HELD_MANY
				: HELD_UNKNOWN;

	for (unsigned i = only_writes_first; i < operation->count; i++)
		most = MAX(most, (unsigned)held[operation->operands[i]]);
	return most;
}

static unsigned held_after_arranging(struct str name, const struct operation *operation,
				     unsigned sources)
{
	if (ANY(name, str_is, "movd", "movq", "movw") && operation->operands[1] == NO_REGISTER)
		return str_is(name, "movq") ? 8 : str_is(name, "movd") ? 4 : 2;
	if (moves_whole(name) || str_is(name, "movq"))
		return sources;
	return sources == 8 && ANY(name, str_is, "unpcklps", "punpckldq") ? HELD_HALVES : HELD_MANY;
}

static bool works_on_one(struct str name, const struct operation *operation, unsigned sources)
{
	if (operation->bits > 128 || sources == HELD_UNKNOWN)
		return false;
	return sources == HELD_HALVES ? str_is(name, "subpd") : sources <= element_bytes(name);
}

enum lanes lanes_follow(uint8_t *held, const struct operation *operation)
{
	struct str name = operation->opcode.name;
	unsigned sources = held_by_sources(held, operation), result = HELD_MANY;
	enum lanes lanes;

	str_skip(&name, "v");
	if (makes_constant(name, operation)) {
		lanes = LANES_ARRANGED;
		result = HELD_UNKNOWN;
	} else if (is_scalar(name)) {
		lanes = LANES_ONE;
		result = !str_starts(name, "mov") || !operation->address.len ? HELD_ONE
			 : str_ends(name, "sd")                              ? 8
									     : 4;
	} else if (arranges(name) || moves_whole(name)) {
		lanes = moves_whole(name) && operation->address.len ? LANES_MOVED : LANES_ARRANGED;
		result = held_after_arranging(name, operation, sources);
	} else if (works_on_one(name, operation, sources)) {
		lanes = LANES_ONE;
		result = is_bitwise(name) ? sources : HELD_ONE;
	} else {
		/* Scalar code changes a sign with andps and its like. */
		lanes = is_bitwise(name) && !ANY(name, str_starts, "pand", "por", "pxor")
				? LANES_MOVED
				: LANES_PACKED;
	}
	if (operation->operands[0] != NO_REGISTER && !ANY(name, str_has, "comis", "test"))
		held[operation->operands[0]] = (uint8_t)result;
	return lanes;
}
