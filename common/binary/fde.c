#include "common/binary/fde.h"

#include "common/base/cursor.h"

/* Every linker writes this index: a header, then sorted pairs of a function and its FDE. */
#define INDEX_ENCODING "\x01\x1b\x03\x3b"
enum { COUNT_AT = 8, PAIRS_AT = 12, PAIR_SIZE = 8, FDE_START_AT = 8, FDE_SIZE_AT = 12 };

static uint64_t offset_at(struct str bytes, size_t at)
{
	return (uint64_t)(int32_t)number_at(bytes, at, 4);
}

static uint64_t index_address(const struct binary *binary)
{
	GElf_Phdr program;

	for (int i = 0; gelf_getphdr(binary->elf, i, &program); i++)
		if (program.p_type == PT_GNU_EH_FRAME)
			return program.p_vaddr;
	return 0;
}

bool fde_bounds(const struct binary *binary, uint64_t vaddr, struct symbol *symbol)
{
	uint64_t base = index_address(binary), fde_address;
	struct str index = binary_bytes(binary, base), fde;
	size_t low = 0, high = MIN(number_at(index, COUNT_AT, 4), index.len / PAIR_SIZE), pair;

	if (!str_starts(index, INDEX_ENCODING))
		return false;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (base + offset_at(index, PAIRS_AT + middle * PAIR_SIZE) <= vaddr)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	pair = PAIRS_AT + (low - 1) * PAIR_SIZE;
	fde_address = base + offset_at(index, pair + 4);
	fde = binary_bytes(binary, fde_address);
	symbol->start = symbol->entry = base + offset_at(index, pair);
	symbol->size = number_at(fde, FDE_SIZE_AT, 4);
	/* The start, read again from the FDE, shows that its fields have the usual encoding. */
	return fde_address + FDE_START_AT + offset_at(fde, FDE_START_AT) == symbol->start &&
	       vaddr - symbol->start < symbol->size;
}
