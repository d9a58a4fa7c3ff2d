#include "common/binary/image.h"

#include "common/binary/elfsyms.h"
#include "common/binary/fde.h"

void image_open(struct image *image, const struct dso *dso, struct found files)
{
	const struct binary *named =
		files.debug && files.debug->has_symtab ? files.debug : files.code;

	image->dso = dso;
	image->files = files;
	image->anchor = NONE;
	if (!named)
		return;
	elfsyms_add(&image->symbols, named);
	if (!named->has_symtab && (image->embedded = binary_open_embedded(named)))
		elfsyms_add(&image->symbols, image->embedded);
	symtab_finish(&image->symbols);
	if (files.code) {
		elfsyms_add_plt(&image->symbols, files.code);
		symtab_finish(&image->symbols);
	}
	if (dso->addresses == ADDRESS_KERNEL && dso->anchor)
		elfsyms_value(named, dso->anchor, &image->anchor);
}

void image_add_recorded(struct image *image, const struct sym *sym)
{
	/* Later rows win, as later lines of a JIT map do. */
	uint32_t rank =
		sym->dso->addresses == ADDRESS_JIT ? (uint32_t)image->recorded.symbols.len : 0;

	if (sym->name)
		symtab_add(&image->recorded, sym->start, sym->size == NONE ? 0 : sym->size,
			   sym->name, rank);
}

/* A module is laid out at load time. Only when .text comes first do we know where it went. */
static uint64_t module_vaddr(const struct binary *module, uint64_t offset)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; module && (section = elf_nextscn(module->elf, section));) {
		const char *name = gelf_getshdr(section, &header)
					   ? binary_section_name(module, &header)
					   : NULL;

		if (!name || !(header.sh_flags & SHF_EXECINSTR) || !header.sh_size ||
		    str_starts(str_of(name), ".init"))
			continue;
		return text_is(name, ".text") && offset < header.sh_size ? offset : NONE;
	}
	return NONE;
}

uint64_t image_vaddr(const struct image *image, uint64_t address)
{
	const struct binary *code = image->files.code;
	uint64_t vaddr;

	switch (image->dso->addresses) {
	case ADDRESS_OFFSET:
		return code && binary_vaddr(code, address, &vaddr) ? vaddr : NONE;
	case ADDRESS_VADDR:
		if (!kernel_needs_aligning(image->dso))
			return address;
		__attribute__((fallthrough));
	case ADDRESS_KERNEL:
		return image->anchor == NONE ? NONE : image->anchor + address;
	case ADDRESS_IMAGE:
		code = code ? code : image->files.debug;
		return code ? code->base + address : NONE;
	case ADDRESS_MODULE:
		return module_vaddr(code ? code : image->files.debug, address);
	default:
		return NONE;
	}
}

bool image_symbol(const struct image *image, uint64_t address, uint64_t vaddr,
		  struct symbol *symbol)
{
	const struct symbol *found = vaddr == NONE ? NULL : symtab_find(&image->symbols, vaddr);
	uint64_t shift = 0;

	if (!found) {
		found = symtab_find(&image->recorded, address);
		shift = vaddr == NONE ? 0 : vaddr - address;
	}
	if (!found) {
		*symbol = (struct symbol){ .name = UNKNOWN_NAME };
		return vaddr != NONE && image->files.code && !image_lines(image) &&
		       fde_bounds(image->files.code, vaddr, symbol);
	}
	*symbol = *found;
	symbol->start += shift;
	symbol->entry += shift;
	return true;
}

void image_release(struct image *image)
{
	symtab_release(&image->symbols);
	symtab_release(&image->recorded);
	binary_close(image->embedded);
}
