/* Names for PLT stubs: each jumps through a slot, and the slot's relocation names its target. */
#include "common/base/cursor.h"
#include "common/binary/elfsyms.h"

#ifndef R_AARCH64_IRELATIVE /* musl's elf.h lacks it */
#define R_AARCH64_IRELATIVE 1032
#endif

struct plt {
	const struct binary *binary;
	const struct symtab *functions;
	struct numbering slots;
	struct strings targets; /* by slot */
	uint64_t got;           /* what %ebx holds in 32-bit x86 stubs */
	struct symtab stubs;
};

static bool read_relocation(Elf_Data *data, unsigned type, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (type == SHT_RELA)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

static bool is_ifunc(unsigned machine, uint64_t type)
{
	return (machine == EM_X86_64 && type == R_X86_64_IRELATIVE) ||
	       (machine == EM_AARCH64 && type == R_AARCH64_IRELATIVE);
}

static const char *relocation_target(const struct plt *plt, const GElf_Shdr *section,
				     const GElf_Rela *relocation)
{
	Elf_Scn *symbols = elf_getscn(plt->binary->elf, section->sh_link);
	const struct symbol *resolver;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (is_ifunc(plt->binary->machine, GELF_R_TYPE(relocation->r_info))) {
		resolver = symtab_find(plt->functions, (uint64_t)relocation->r_addend);
		return resolver ? resolver->name : NULL;
	}
	if (!GELF_R_SYM(relocation->r_info) || !symbols || !gelf_getshdr(symbols, &header) ||
	    !gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
		return NULL;
	return elf_strptr(plt->binary->elf, header.sh_link, symbol.st_name);
}

static void read_slots(struct plt *plt, Elf_Scn *section, const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Rela relocation;

	for (int i = 0; data && read_relocation(data, header->sh_type, i, &relocation); i++) {
		const char *target = relocation_target(plt, header, &relocation);

		if (target &&
		    numbering_intern(&plt->slots, relocation.r_offset) == plt->targets.len)
			vec_add(&plt->targets, target);
	}
}

static uint32_t u32_at(struct str code, size_t at)
{
	return (uint32_t)number_at(code, at, 4);
}

/* [endbr] [mov $n,%r11d] [bnd] jmp *slot */
static uint64_t x86_slot(const struct plt *plt, struct str code, uint64_t address)
{
	struct str rest = code;
	uint64_t displacement;

	if (str_starts(rest, "\xf3\x0f\x1e"))
		rest = str_from(rest, 4);
	if (str_starts(rest, "\x41\xbb"))
		rest = str_from(rest, 6);
	str_skip(&rest, "\xf2");
	displacement = (uint64_t)(int32_t)u32_at(rest, 2);
	if (str_starts(rest, "\xff\xa3"))
		return plt->got + displacement;
	if (!str_starts(rest, "\xff\x25"))
		return 0;
	if (plt->binary->machine == EM_386)
		return (uint32_t)displacement;
	return address + (code.len - rest.len) + 6 + displacement;
}

/* [bti c] adrp x16, page; ldr x17, [x16, #offset] */
static uint64_t arm64_slot(struct str code, uint64_t address)
{
	size_t at = u32_at(code, 0) == 0xd503245f ? 4 : 0;
	uint32_t adrp = u32_at(code, at), load = u32_at(code, at + 4);
	uint64_t pages = (adrp >> 29 & 3) | (adrp >> 5 & 0x7ffff) << 2;

	if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return 0;
	pages = (pages ^ 0x100000) - 0x100000;
	return ((address + at) & ~UINT64_C(0xfff)) + (pages << 12) +
	       (uint64_t)(load >> 10 & 0xfff) * 8;
}

/* add ip, pc, #a << 20; add ip, ip, #b << 12; ldr pc, [ip, #c]! */
static uint64_t arm_slot(struct str code, uint64_t address)
{
	uint32_t a = u32_at(code, 0), b = u32_at(code, 4), c = u32_at(code, 8);

	if (a >> 8 != 0xe28fc6 || b >> 8 != 0xe28cca || c >> 12 != 0xe5bcf)
		return 0;
	return address + 8 + ((a & 0xff) << 20) + ((b & 0xff) << 12) + (c & 0xfff);
}

static uint64_t slot_of(const struct plt *plt, struct str code, uint64_t address)
{
	switch (plt->binary->machine) {
	case EM_X86_64:
	case EM_386:
		return x86_slot(plt, code, address);
	case EM_AARCH64:
		return arm64_slot(code, address);
	case EM_ARM:
		return arm_slot(code, address);
	default:
		return 0;
	}
}

static void add_stub(struct plt *plt, uint64_t start, uint64_t section_end, const char *name)
{
	symtab_add(&plt->stubs, start, 0, name, 0);
	vec_last(&plt->stubs.symbols)->size = section_end - start;
}

static void name_stubs(struct plt *plt, Elf_Scn *section, const GElf_Shdr *header)
{
	const Elf_Data *data = elf_getdata(section, NULL);
	struct str code = { data ? data->d_buf : NULL, data && data->d_buf ? data->d_size : 0 };
	bool x86 = plt->binary->machine == EM_X86_64 || plt->binary->machine == EM_386;
	uint64_t end = header->sh_addr + code.len, last_slot = 0;

	for (size_t at = 0; at < code.len; at += x86 ? 8 : 4) {
		uint64_t slot = slot_of(plt, str_from(code, at), header->sh_addr + at);
		uint32_t index =
			slot && slot != last_slot ? numbering_find(&plt->slots, slot) : NO_INDEX;

		if (index != NO_INDEX)
			add_stub(plt, header->sh_addr + at, end,
				 intern_printf("%s@plt", plt->targets.at[index]));
		else if (!at || (slot && slot != last_slot))
			add_stub(plt, header->sh_addr + at, end, "[plt]");
		last_slot = slot;
	}
}

void elfsyms_add_plt(struct symtab *symtab, const struct binary *binary)
{
	static const char *const sections[] = { PLT_SECTIONS };
	struct plt plt = { binary, symtab };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(binary->elf, section)) && gelf_getshdr(section, &header))
		if ((header.sh_type == SHT_RELA || header.sh_type == SHT_REL) &&
		    (header.sh_flags & SHF_ALLOC))
			read_slots(&plt, section, &header);
	if (binary_section(binary, ".got.plt", &header) || binary_section(binary, ".got", &header))
		plt.got = header.sh_addr;
	for (size_t i = 0; i < COUNT_OF(sections) && binary->type != ET_REL; i++)
		if ((section = binary_section(binary, sections[i], &header)))
			name_stubs(&plt, section, &header);
	vec_each(stub, &plt.stubs.symbols)
		vec_add(&symtab->symbols, *stub);
	symtab_release(&plt.stubs);
	numbering_release(&plt.slots);
	vec_release(&plt.targets);
}
