/*
 * objdump lists one range in a run, and starting it costs as much as a few thousand instructions.
 * But it skips zeros. So it gets a copy of the binary, in memory, in which all code is zero but the
 * wanted functions, and lists those in one run. Declared in listing.h.
 */
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "listing.h"

/*
 * Each piece lies between margins of x86's nop, which is some instruction on every machine. In the
 * first, decoding falls into step; in the second, it shows that the piece was listed to its end.
 */
enum { MARGIN_BYTES = 16, FILLER = 0x90 };

struct copy {
	const struct unit *unit;
	struct str from;
	char *to; /* as long, and zero at first */
};

static bool is_in_file(const struct copy *copy, uint64_t offset, uint64_t size)
{
	return offset <= copy->from.len && size <= copy->from.len - offset;
}

static void copy_bytes(const struct copy *copy, uint64_t offset, uint64_t size)
{
	if (is_in_file(copy, offset, size))
		memcpy(copy->to + offset, copy->from.at + offset, size);
}

/* The margins go first, as they may overlap a neighbour. */
static void copy_pieces(const struct copy *copy, const GElf_Shdr *section, bool margins)
{
	vec_each(piece, &copy->unit->pieces) {
		const uint64_t start = piece->symbol.start - section->sh_addr,
			       margin = margins ? MARGIN_BYTES : 0;
		uint64_t first, size;

		if (start >= section->sh_size || piece->code.len)
			continue;
		first = start - MIN(start, margin);
		size = MIN(start + MIN(piece->symbol.size, section->sh_size) + margin,
			   section->sh_size) -
		       first;
		if (margins)
			memset(copy->to + section->sh_offset + first, FILLER, size);
		else
			copy_bytes(copy, section->sh_offset + first, size);
	}
}

/* `entry` is the offset of the section's header, whose second word is its type. */
static void copy_section(const struct copy *copy, const GElf_Shdr *section, uint64_t entry)
{
	const struct str name = str_of(binary_section_name(copy->unit->image.files.code, section));
	const uint32_t empty = SHT_NOBITS;

	if (section->sh_type == SHT_NOBITS ||
	    !is_in_file(copy, section->sh_offset, section->sh_size))
		return;
	if (str_any(str_starts, name, LIST(".debug_", ".zdebug_"))) {
		if (is_in_file(copy, entry, 2 * sizeof(empty)))
			memcpy(copy->to + entry + sizeof(empty), &empty, sizeof(empty));
	} else if ((section->sh_flags & SHF_EXECINSTR) &&
		   !str_any(str_is, name, LIST(PLT_SECTIONS))) {
		copy_pieces(copy, section, true);
		copy_pieces(copy, section, false);
	} else if (!str_any(str_starts, name, LIST(".rodata", ".data", ".eh_frame"))) {
		copy_bytes(copy, section->sh_offset, section->sh_size);
	}
}

static void fill(const struct copy *copy, Elf *elf, const GElf_Ehdr *file)
{
	GElf_Shdr header;

	copy_bytes(copy, 0, file->e_ehsize);
	copy_bytes(copy, file->e_phoff, (uint64_t)file->e_phnum * file->e_phentsize);
	copy_bytes(copy, file->e_shoff, (uint64_t)file->e_shnum * file->e_shentsize);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header))
			copy_section(copy, &header,
				     file->e_shoff + elf_ndxscn(section) * file->e_shentsize);
}

/* A file in memory counts against `ulimit -f` too. */
static int open_zeros(size_t size)
{
	struct rlimit limit;
	int fd = getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur
			 ? memfd_create("excerpt", MFD_CLOEXEC)
			 : -1;

	if (fd >= 0 && ftruncate(fd, (off_t)size) == 0)
		return fd;
	if (fd >= 0)
		close(fd);
	return -1;
}

int excerpt_make(const struct unit *unit)
{
	const struct binary *code = unit->image.files.code;
	struct copy copy = { unit };
	GElf_Ehdr file;
	int fd;

	copy.from.at = elf_rawfile(code->elf, &copy.from.len);
	if (!copy.from.at || !gelf_getehdr(code->elf, &file) || file.e_type == ET_REL ||
	    file.e_ident[EI_DATA] != ELFDATA2LSB || (fd = open_zeros(copy.from.len)) < 0)
		return -1;
	copy.to = mmap(NULL, copy.from.len, PROT_WRITE, MAP_SHARED, fd, 0);
	if (copy.to == MAP_FAILED) {
		close(fd);
		return -1;
	}
	fill(&copy, code->elf, &file);
	munmap(copy.to, copy.from.len);
	return fd;
}
