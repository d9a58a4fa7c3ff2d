#include "common/binary/binary.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "common/io/regular_file.h"

enum { BARE_UNIT_BYTES = 16 };
enum { RECORDED_ID_DIGITS = 40, COMPRESS_ZSTD = 2 };
enum { EMBEDDED_MAX = 1 << 30 };

const char *build_id_hex(const void *bytes, size_t len)
{
	struct buf hex = { 0 };
	const char *name;

	for (size_t i = 0; i < len; i++)
		buf_printf(&hex, "%02x", ((const unsigned char *)bytes)[i]);
	name = intern_buf(&hex);
	return build_id_core(name).len ? name : NULL;
}

struct str build_id_core(const char *id)
{
	struct str core = str_first(str_of(id), RECORDED_ID_DIGITS);

	while (str_chop(&core, "00"))
		continue;
	return core;
}

const char *binary_section_name(const struct binary *binary, const GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(binary->elf, &names) < 0)
		return "";
	return text_or(elf_strptr(binary->elf, names, header->sh_name), "");
}

Elf_Scn *binary_section(const struct binary *binary, const char *name, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
		if (gelf_getshdr(section, header) &&
		    strcmp(binary_section_name(binary, header), name) == 0)
			return section;
	return NULL;
}

static void note_section(struct binary *binary, Elf_Scn *section, const GElf_Shdr *header)
{
	const char *name = binary_section_name(binary, header);
	GElf_Chdr compression;

	if (header->sh_type == SHT_NOBITS || !header->sh_size)
		return;
	binary->has_code |= (header->sh_flags & SHF_EXECINSTR) != 0;
	/* After the segments, for the objects of perf inject --jit, whose segments are wrong. */
	if ((header->sh_flags & SHF_EXECINSTR) && binary->type != ET_REL)
		vec_add(&binary->code,
			(struct segment){ header->sh_offset, header->sh_addr, header->sh_size });
	/* perf inject --jit writes a unit without address ranges, in which LLVM finds nothing. */
	binary->needs_binutils |=
		text_is(name, ".debug_info") && header->sh_size == BARE_UNIT_BYTES;
	binary->has_symtab |= header->sh_type == SHT_SYMTAB;
	binary->has_lines |= text_is(name, ".debug_line") || text_is(name, ".zdebug_line");
	binary->has_units |= text_is(name, ".debug_info") || text_is(name, ".zdebug_info");
	binary->needs_binutils |= text_is(name, ".gnu_debugaltlink");
	if ((header->sh_flags & SHF_COMPRESSED) && gelf_getchdr(section, &compression))
		binary->has_zstd |= compression.ch_type == COMPRESS_ZSTD;
}

static void read_layout(struct binary *binary)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Phdr program;

	for (int i = 0, loads = 0; gelf_getphdr(binary->elf, i, &program); i++) {
		if (program.p_type != PT_LOAD)
			continue;
		if (!loads++)
			binary->base = program.p_vaddr;
		if ((program.p_flags & PF_X) && program.p_filesz)
			vec_add(&binary->code, (struct segment){ program.p_offset, program.p_vaddr,
								 program.p_filesz });
	}
	while ((section = elf_nextscn(binary->elf, section)) && gelf_getshdr(section, &header)) {
		note_section(binary, section, &header);
		binary->has_sections = true;
	}
	if (!binary->has_sections)
		binary->has_code = binary->code.len;
}

static Elf *open_own_vdso(struct binary *binary)
{
	const char *mapped = (const char *)getauxval(AT_SYSINFO_EHDR);
	Elf64_Ehdr header;
	size_t size;

	if (!mapped || mapped[EI_CLASS] != ELFCLASS64)
		return NULL;
	memcpy(&header, mapped, sizeof(header));
	size = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
	binary->image = memcpy(allocate(size, 1), mapped, size);
	return elf_memory(binary->image, size);
}

static Elf *open_file(struct binary *binary, int fd)
{
	char magic[SELFMAG];
	Elf *elf = NULL;

	if (fd < 0 || fstat(fd, &binary->info) < 0)
		return NULL;
	if (pread(fd, magic, SELFMAG, 0) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0)
		elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	/* The mapping outlives the descriptor, so that hundreds of files can be open. */
	if (elf)
		elf_cntl(elf, ELF_C_FDDONE);
	return elf;
}

struct binary *binary_open_held(const char *path, int fd)
{
	struct binary *binary = allocate(1, sizeof(*binary));
	GElf_Ehdr header;
	const void *id;
	ssize_t id_len;

	elf_version(EV_CURRENT);
	binary->elf = text_is(path, OWN_VDSO) ? open_own_vdso(binary) : open_file(binary, fd);
	if (!binary->elf || !gelf_getehdr(binary->elf, &header)) {
		binary_close(binary);
		return NULL;
	}
	binary->path = intern_text(path);
	binary->machine = header.e_machine;
	binary->type = header.e_type;
	id_len = dwelf_elf_gnu_build_id(binary->elf, &id);
	binary->build_id = id_len > 0 ? build_id_hex(id, (size_t)id_len) : NULL;
	binary->debug_link = dwelf_elf_gnu_debuglink(binary->elf, &binary->debug_link_crc);
	binary->needs_binutils = binary->type == ET_REL;
	read_layout(binary);
	return binary;
}

struct binary *binary_open(const char *path)
{
	int fd = open_regular(path, &(struct stat){ 0 });
	struct binary *binary = binary_open_held(path, fd);

	if (fd >= 0)
		close(fd);
	return binary;
}

struct str binary_bytes(const struct binary *binary, uint64_t vaddr)
{
	size_t size;
	const char *file = elf_rawfile(binary->elf, &size);
	GElf_Phdr load;

	for (int i = 0; file && gelf_getphdr(binary->elf, i, &load); i++)
		if (load.p_type == PT_LOAD && vaddr - load.p_vaddr < load.p_filesz &&
		    load.p_offset <= size && load.p_filesz <= size - load.p_offset)
			return str_from((struct str){ file + load.p_offset, load.p_filesz },
					vaddr - load.p_vaddr);
	return str_of("");
}

struct binary *binary_open_embedded(const struct binary *outer)
{
	Elf_Scn *section = binary_section(outer, ".gnu_debugdata", &(GElf_Shdr){ 0 });
	const Elf_Data *packed = section ? elf_getdata(section, NULL) : NULL;
	lzma_ret result = LZMA_BUF_ERROR;
	struct binary *binary;
	size_t size = 0;

	if (!packed || !packed->d_buf)
		return NULL;
	binary = allocate(1, sizeof(*binary));
	for (size_t room = 16 * packed->d_size;
	     result == LZMA_BUF_ERROR && room && room <= EMBEDDED_MAX; room *= 4) {
		binary->image = reallocate(binary->image, room, 1);
		result = lzma_stream_buffer_decode(&(uint64_t){ EMBEDDED_MAX }, 0, NULL,
						   packed->d_buf, &(size_t){ 0 }, packed->d_size,
						   (uint8_t *)binary->image, &size, room);
	}
	if (result != LZMA_OK || !(binary->elf = elf_memory(binary->image, size))) {
		binary_close(binary);
		return NULL;
	}
	binary->machine = outer->machine;
	binary->type = outer->type;
	read_layout(binary);
	return binary;
}

void binary_close(struct binary *binary)
{
	if (!binary)
		return;
	elf_end(binary->elf);
	vec_release(&binary->code);
	dispose(binary->image);
	dispose(binary);
}

bool binary_is_go(const struct binary *binary)
{
	GElf_Shdr header;

	return binary && binary_section(binary, ".go.buildinfo", &header);
}

bool binary_vaddr(const struct binary *binary, uint64_t file_offset, uint64_t *vaddr)
{
	vec_each(segment, &binary->code) {
		if (file_offset - segment->offset < segment->size) {
			*vaddr = file_offset - segment->offset + segment->vaddr;
			return true;
		}
	}
	return false;
}
