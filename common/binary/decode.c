#include "common/binary/decode.h"

#include "common/base/cursor.h"

enum { X86_LONGEST = 15 };
/* Decoding that starts inside an instruction falls into step long before this many bytes. */
enum { X86_LEAD_IN = 256 };

/*
 * What follows each opcode of x86-64: nothing (.), a ModRM byte (m), an immediate of 1, 2, 3, 4 or
 * 8 bytes, or one of the operand's size (z, or v if that may be 8). B and Z are ModRM with a byte
 * or with z, which t has only for `test`. p is a prefix, and x leads to another table.
 */
/* clang-format off */
static const char first_table[] =
	"mmmm1z..mmmm1z.x" "mmmm1z..mmmm1z.." "mmmm1zp.mmmm1zp." "mmmm1zp.mmmm1zp."
	"pppppppppppppppp" "................" "..xmppppzZ1B...." "1111111111111111"
	"BZBBmmmmmmmmmmmm" "................" "8888....1z......" "11111111vvvvvvvv"
	"BB2.xxBZ3.2..1.." "mmmm....mmmmmmmm" "1111111144.1...." "p.pp..tt......mm";
static const char table_after_0f[] =
	"mmmm.........m.B" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "................"
	"mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
	"4444444444444444" "mmmmmmmmmmmmmmmm" "...mBm.....mBmmm" "mmmmmmmmmmBmmmmm"
	"mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

struct instruction {
	size_t len;
	enum sync sync;
	bool returns;
};

static unsigned byte_at(struct str code, size_t at)
{
	return at < code.len ? (unsigned char)code.at[at] : 0;
}

/* Passes an opcode that starts with 0f, or with a VEX or EVEX prefix. Returns its form. */
static char pass_long_opcode(struct str code, size_t *at)
{
	unsigned first = byte_at(code, *at), second = byte_at(code, *at + 1), map;

	if (first == 0x0f) {
		map = second == 0x38 ? 2 : second == 0x3a ? 3 : 1;
		*at += map == 1 ? 2 : 3;
	} else {
		map = first == 0xc5 ? 1 : second & 7;
		*at += first == 0xc5 ? 3 : first == 0xc4 ? 4 : 5;
	}
	return map == 1 ? table_after_0f[byte_at(code, *at - 1)] : map == 3 ? 'B' : 'm';
}

/* With the index byte and the displacement. */
static size_t modrm_length(unsigned modrm, unsigned next)
{
	unsigned mode = modrm >> 6;
	bool indexed = mode != 3 && (modrm & 7) == 4;
	unsigned base = (indexed ? next : modrm) & 7;

	return 1u + indexed + (mode == 1 ? 1u : mode == 2 || (!mode && base == 5) ? 4u : 0u);
}

static struct instruction x86_decode(struct str code)
{
	bool locks = false, repeats = false, narrow = false, wide = false;
	unsigned opcode, modrm;
	size_t at = 0, operand;
	char form;

	for (; (form = first_table[opcode = byte_at(code, at)]) == 'p' && at < X86_LONGEST; at++) {
		locks |= opcode == 0xf0;
		repeats |= opcode == 0xf3;
		narrow |= opcode == 0x66;
		wide = (opcode & 0xf8) == 0x48;
	}
	if (form == 'x')
		form = pass_long_opcode(code, &at);
	else
		at++;
	modrm = byte_at(code, at);
	operand = narrow && !wide ? 2 : 4;
	if (form == 't')
		form = modrm & 0x30 ? 'm' : opcode & 1 ? 'Z' : 'B';
	if (form == 'm' || form == 'B' || form == 'Z')
		at += modrm_length(modrm, byte_at(code, at + 1));
	if (form == 'z' || form == 'Z' || form == 'v')
		at += form == 'v' && wide ? 8 : operand;
	else
		at += is_digit(form) ? (size_t)(form - '0') : form == 'B';
	/* xchg with memory locks it without a prefix. */
	if (locks || ((opcode == 0x86 || opcode == 0x87) && modrm < 0xc0))
		return (struct instruction){ at, SYNC_LOCKED };
	return (struct instruction){ at, repeats && opcode == 0x90 ? SYNC_PAUSE : SYNC_NONE,
				     opcode == 0xc3 };
}

/* Whether any byte could be part of such an instruction, which spares most addresses a decoding. */
static bool may_sync(struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		unsigned byte = byte_at(bytes, i);

		if (byte == 0xf0 || byte == 0x86 || byte == 0x87 || byte == 0x90)
			return true;
	}
	return false;
}

/* Code cannot be read backwards: the f0 of -0x10(%rbp) would look like a lock prefix. */
static enum sync x86_sync(struct str code, size_t sampled)
{
	struct instruction before = { 0 };
	size_t at = 0;

	if (!may_sync(str_first(str_from(code, sampled - MIN(sampled, X86_LONGEST)),
				2 * X86_LONGEST)))
		return SYNC_NONE;
	for (; at < sampled; at += before.len)
		before = x86_decode(str_from(code, at));
	if (at != sampled)
		return SYNC_NONE;
	return before.sync ? before.sync : x86_decode(str_from(code, at)).sync;
}

static enum sync arm64_decode(uint64_t word)
{
	/* Exclusive loads and stores, and cas, but not the plain ldar and stlr among them. */
	if ((word & 0x3f000000) == 0x08000000 && (word & 0x00a00000) != 0x00800000)
		return SYNC_LOCKED;
	/* ldadd, swp and their like, but not ldapr. */
	if ((word & 0x3f200c00) == 0x38200000 && (word & 0xf000) <= 0x8000)
		return SYNC_LOCKED;
	return word == 0xd503203f ? SYNC_PAUSE : SYNC_NONE; /* yield */
}

static enum sync arm64_sync(struct str code, size_t sampled)
{
	enum sync before = sampled >= 4 ? arm64_decode(number_at(code, sampled - 4, 4)) : SYNC_NONE;

	return before ? before : arm64_decode(number_at(code, sampled, 4));
}

enum sync sync_at(const struct binary *code, uint64_t vaddr, uint64_t start)
{
	struct str bytes;
	size_t lead_in;

	if (!code || vaddr == NONE || code->type == ET_REL)
		return SYNC_NONE;
	lead_in = (size_t)MIN(start <= vaddr ? vaddr - start : vaddr, X86_LEAD_IN);
	bytes = binary_bytes(code, vaddr - lead_in);
	if (bytes.len <= lead_in)
		return SYNC_NONE;
	if (code->machine == EM_X86_64)
		return x86_sync(bytes, lead_in);
	return code->machine == EM_AARCH64 && vaddr % 4 == 0 ? arm64_sync(bytes, lead_in)
							     : SYNC_NONE;
}

bool decode_has_return(const struct binary *code, struct str function)
{
	while (function.len) {
		const struct instruction next =
			code->machine == EM_X86_64
				? x86_decode(function)
				: (struct instruction){ 4, .returns = number_at(function, 0, 4) ==
								      0xd65f03c0 };

		if (next.returns)
			return true;
		function = str_from(function, next.len);
	}
	return false;
}
