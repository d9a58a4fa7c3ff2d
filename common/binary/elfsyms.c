#include "common/binary/elfsyms.h"

#include "common/binary/demangle.h"
#include "common/stream/rows.h"

struct elf_table {
	const struct binary *binary;
	Elf_Data *data;
	size_t names, count;
	bool complete;           /* .symtab, not just the exports */
	struct str loaded_names; /* in place of `names`, where there are no sections */
};

/* Without section headers, only the loader's table says where the exports are. */
static void find_loaded_exports(struct elf_table *table)
{
	const struct binary *binary = table->binary;
	uint64_t start = 0, end = UINT64_MAX;
	Elf_Data *entries = NULL;
	struct str bytes;
	GElf_Phdr program;
	GElf_Dyn entry;

	for (int i = 0; gelf_getphdr(binary->elf, i, &program); i++)
		if (program.p_type == PT_DYNAMIC)
			entries = elf_getdata_rawchunk(binary->elf, (int64_t)program.p_offset,
						       program.p_filesz, ELF_T_DYN);
	for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag; i++) {
		if (entry.d_tag == DT_SYMTAB)
			start = entry.d_un.d_ptr;
		if (entry.d_tag == DT_STRTAB)
			table->loaded_names = binary_bytes(binary, entry.d_un.d_ptr);
	}
	/* Their number is not given, but linkers put one of these tables next. */
	for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag; i++)
		if ((entry.d_tag == DT_STRTAB || entry.d_tag == DT_HASH ||
		     entry.d_tag == DT_GNU_HASH || entry.d_tag == DT_VERSYM) &&
		    entry.d_un.d_ptr > start)
			end = MIN(end, entry.d_un.d_ptr);
	bytes = binary_bytes(binary, start);
	if (start && end - start <= bytes.len)
		table->data =
			elf_getdata_rawchunk(binary->elf, bytes.at - elf_rawfile(binary->elf, NULL),
					     end - start, ELF_T_SYM);
}

static struct elf_table open_table(const struct binary *binary)
{
	unsigned type = binary->has_symtab ? SHT_SYMTAB : SHT_DYNSYM;
	struct elf_table table = { binary, .complete = binary->has_symtab };
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == type &&
		    (table.data = elf_getdata(section, NULL))) {
			table.names = header.sh_link;
			break;
		}
	}
	if (!binary->has_sections)
		find_loaded_exports(&table);
	if (table.data)
		table.count =
			table.data->d_size / gelf_fsize(binary->elf, ELF_T_SYM, 1, EV_CURRENT);
	return table;
}

static const char *read_symbol(const struct elf_table *table, size_t index, GElf_Sym *symbol)
{
	struct str name;

	if (!gelf_getsym(table->data, (int)index, symbol) || symbol->st_shndx == SHN_UNDEF)
		return NULL;
	if (table->binary->has_sections)
		return elf_strptr(table->binary->elf, table->names, symbol->st_name);
	name = str_from(table->loaded_names, symbol->st_name);
	return name.len && memchr(name.at, '\0', name.len) ? name.at : NULL;
}

/* The end of the symbol's section if that holds code, else 0. */
static uint64_t code_end(const struct binary *binary, const GElf_Sym *symbol)
{
	Elf_Scn *section =
		symbol->st_shndx < SHN_LORESERVE ? elf_getscn(binary->elf, symbol->st_shndx) : NULL;
	GElf_Shdr header;

	vec_each(segment, &binary->code)
		if (!binary->has_sections && symbol->st_value - segment->vaddr < segment->size)
			return segment->vaddr + segment->size;
	if (!section || !gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
		return 0;
	/* Every section of a kernel module starts at 0; its addresses are those of .text. */
	if (binary->type == ET_REL && !text_is(binary_section_name(binary, &header), ".text"))
		return 0;
	return header.sh_addr + header.sh_size;
}

static void add_symbol(struct symtab *symtab, const struct elf_table *table, const GElf_Sym *symbol,
		       const char *name)
{
	unsigned type = GELF_ST_TYPE(symbol->st_info);
	bool function = type == STT_FUNC || type == STT_GNU_IFUNC;
	bool label = type == STT_NOTYPE && name[0] != '$' && name[0] != '.';
	bool thumb = function && table->binary->machine == EM_ARM && (symbol->st_value & 1);
	uint64_t start = symbol->st_value - thumb, end;

	/* Among exports alone, the next symbol says nothing about where this one ends. */
	if (!*name || !(function || label) || (!symbol->st_size && !table->complete))
		return;
	end = code_end(table->binary, symbol);
	if (start >= end)
		return;
	symtab_add(symtab, start, symbol->st_size, name, 0);
	vec_last(&symtab->symbols)->thumb = thumb;
	vec_last(&symtab->symbols)->size = MIN(vec_last(&symtab->symbols)->size, end - start);
}

/* The name of the function that a piece such as "f.cold" or "f.isra.0" was made from. */
static bool parent_of(const char *name, struct str *parent)
{
	struct str whole = str_of(name);

	*parent = whole;
	if (!strchr(name, '.'))
		return false;
	/* These suffixes tell static functions of one name apart, so they must stay. */
	if (str_has(whole, ".lto_priv.") || str_has(whole, ".llvm.") || str_has(whole, ".__uniq."))
		*parent = str_first(whole, MIN(str_find(whole, ".cold"), whole.len));
	else
		*parent = symbol_origin(whole);
	return parent->len != whole.len;
}

/* A static function is looked for in the part's own object file, then among the globals. */
static void join_pieces(struct symbol *symbols, size_t count, const uint32_t *object_files)
{
	struct table parents = { 0 };
	struct numbering homes = { 0 };
	VEC(uint64_t) entries = { 0 };
	struct str parent;

	for (size_t i = 0; i < count; i++)
		if (parent_of(symbols[i].name, &parent))
			table_intern(&parents, parent.at, parent.len);
	for (size_t i = 0; i < count && table_count(&parents); i++) {
		uint32_t name = table_find(&parents, symbols[i].name, strlen(symbols[i].name));

		if (name == NO_INDEX)
			continue;
		if (numbering_intern(&homes, pair_key(name, object_files[i])) == entries.len)
			vec_add(&entries, symbols[i].start);
		if (numbering_intern(&homes, pair_key(name, 0)) == entries.len)
			vec_add(&entries, symbols[i].start);
		if (!object_files[i])
			entries.at[numbering_find(&homes, pair_key(name, 0))] = symbols[i].start;
	}
	for (size_t i = 0; i < count && table_count(&parents); i++) {
		uint32_t name, home;

		if (!parent_of(symbols[i].name, &parent))
			continue;
		name = table_find(&parents, parent.at, parent.len);
		home = numbering_find(&homes, pair_key(name, object_files[i]));
		home = home != NO_INDEX ? home : numbering_find(&homes, pair_key(name, 0));
		/* Where only clones are left, the first stands for the function. */
		if (home == NO_INDEX && !strstr(symbols[i].name, ".cold")) {
			home = numbering_intern(&homes, pair_key(name, object_files[i]));
			vec_add(&entries, symbols[i].start);
		}
		if (home != NO_INDEX)
			symbols[i].entry = entries.at[home];
	}
	table_release(&parents);
	numbering_release(&homes);
	vec_release(&entries);
}

void elfsyms_add(struct symtab *symtab, const struct binary *binary)
{
	struct elf_table table = open_table(binary);
	VEC(uint32_t) object_files = { 0 }; /* for each symbol added; 0 for a global one */
	size_t first = symtab->symbols.len;
	uint32_t object_file = 0;

	for (size_t i = 0; i < table.count; i++) {
		GElf_Sym symbol;
		const char *name = read_symbol(&table, i, &symbol);

		if (!name)
			continue;
		object_file += GELF_ST_TYPE(symbol.st_info) == STT_FILE;
		add_symbol(symtab, &table, &symbol, name);
		if (symtab->symbols.len - first > object_files.len)
			vec_add(&object_files,
				GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? object_file : 0);
	}
	if (object_files.len)
		join_pieces(symtab->symbols.at + first, object_files.len, object_files.at);
	vec_release(&object_files);
}

bool elfsyms_value(const struct binary *binary, const char *name, uint64_t *value)
{
	struct elf_table table = open_table(binary);

	for (size_t i = 0; i < table.count; i++) {
		GElf_Sym symbol;

		if (text_is(read_symbol(&table, i, &symbol), name)) {
			*value = symbol.st_value;
			return true;
		}
	}
	return false;
}
