/* An ELF file: what it is, what it holds, and where its code lies. */
#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "common/base/intern.h"

/* The path that stands for the vdso of this very process. */
#define OWN_VDSO "[vdso]"
#define PLT_SECTIONS ".plt", ".plt.sec", ".plt.got", ".iplt"

struct segment {
	uint64_t offset, vaddr, size;
};

struct binary {
	const char *path, *build_id; /* interned; the id is lower-case hex, or NULL */
	Elf *elf;
	struct stat info;
	unsigned machine, type;
	bool has_code;     /* a file of debug information has none */
	bool has_sections; /* sstrip removes their headers, without which objdump finds no code */
	bool has_lines, has_symtab;
	bool has_units;      /* without them no symbolizer finds the lines */
	bool needs_binutils; /* LLVM misreads dwz debug information, and kernel modules */
	bool has_zstd;       /* compressed sections that older symbolizers cannot read */
	const char *debug_link;
	uint32_t debug_link_crc;
	uint64_t base;            /* the address of the first segment */
	VEC(struct segment) code; /* the executable segments */
	char *image;              /* for one that is in no file */
};

/* NULL, silently, unless the path is a regular ELF file. */
struct binary *binary_open(const char *path);
/* The same from a descriptor of that file, which it leaves open; -1 gives NULL. */
struct binary *binary_open_held(const char *path, int fd);
/* The symbols that Fedora packs into a stripped file (MiniDebugInfo), or NULL. */
struct binary *binary_open_embedded(const struct binary *outer);
/* What the file loads from that address to the end of its segment; empty if nothing. */
struct str binary_bytes(const struct binary *binary, uint64_t vaddr);
void binary_close(struct binary *binary);
/* The section with that name, or NULL. */
Elf_Scn *binary_section(const struct binary *binary, const char *name, GElf_Shdr *header);
const char *binary_section_name(const struct binary *binary, const GElf_Shdr *header);
/* `binary` may be NULL. */
bool binary_is_go(const struct binary *binary);
/* False if the offset is in no executable segment. */
bool binary_vaddr(const struct binary *binary, uint64_t file_offset, uint64_t *vaddr);

const char *build_id_hex(const void *bytes, size_t len);
/* Recordings pad ids with zeros or cut them to 20 bytes; this is the form that survives both. */
struct str build_id_core(const char *id);

static inline bool build_id_equal(const char *a, const char *b)
{
	return a && b && str_equal(build_id_core(a), build_id_core(b));
}
