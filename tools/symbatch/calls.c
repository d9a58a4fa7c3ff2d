#include "calls.h"

#include "common/base/cursor.h"
#include "common/binary/demangle.h"

/* A caller's address is the last byte of its call: e8, then a distance of four bytes. */
static uint64_t x86_target(const struct binary *code, uint64_t vaddr)
{
	struct str call = binary_bytes(code, vaddr - 4);

	return str_starts(call, "\xe8") ? vaddr + 1 + (uint64_t)(int32_t)number_at(call, 1, 4)
					: NONE;
}

/* bl, with a signed distance of 26 bits, in instructions. */
static uint64_t arm64_target(const struct binary *code, uint64_t vaddr)
{
	uint64_t start = vaddr & ~UINT64_C(3), word = number_at(binary_bytes(code, start), 0, 4);

	return word >> 26 == 0x25 ? start + 4 * (((word & 0x3ffffff) ^ 0x2000000) - 0x2000000)
				  : NONE;
}

const char *direct_callee(const struct image *image, uint64_t vaddr)
{
	const struct binary *code = image->files.code;
	const struct symbol *symbol;
	uint64_t target = NONE;
	const char *name;

	if (!code || vaddr == NONE || code->type == ET_REL)
		return NULL;
	if (code->machine == EM_X86_64 || code->machine == EM_386)
		target = x86_target(code, vaddr);
	else if (code->machine == EM_AARCH64)
		target = arm64_target(code, vaddr);
	/* Bytes that only look like a call do not lead to the very start of a function. */
	symbol = target == NONE ? NULL : symtab_find(&image->symbols, target);
	if (!symbol || symbol->start != target)
		return NULL;
	name = demangle(symbol->name);
	return str_ends(str_of(name), "@plt") || text_is(name, "[plt]") ? NULL : name;
}
