#include "common/binary/linetable.h"

#include <dwarf.h>

#include "common/base/cursor.h"
#include "common/io/path.h"

enum { FIELDS_MAX = 8 };

struct reader {
	struct line_table *table;
	const struct binary *binary;
	size_t offset_bytes;
	struct str strings, line_strings; /* empty until they are needed */
	VEC(struct str) folders;
};

struct entry {
	struct str path, md5;
	uint64_t folder;
};

struct layout {
	size_t count;
	uint64_t meanings[FIELDS_MAX], forms[FIELDS_MAX];
};

/* `name` lacks its dot, as old toolchains put a z there to say that they compressed it. */
static struct str section_bytes(const struct binary *binary, const char *name)
{
	GElf_Shdr header;
	Elf_Scn *section = binary_section(binary, intern_printf(".%s", name), &header);
	const Elf_Data *data;

	if (!section && (section = binary_section(binary, intern_printf(".z%s", name), &header)))
		elf_compress_gnu(section, 0, 0); /* fails if it is unpacked already */
	if (!section || ((header.sh_flags & SHF_COMPRESSED) && elf_compress(section, 0, 0) < 0))
		return str_of("");
	data = elf_getdata(section, NULL);
	return data && data->d_buf ? (struct str){ data->d_buf, data->d_size } : str_of("");
}

struct str linetable_section(const struct binary *binary)
{
	return elf_getident(binary->elf, NULL)[EI_DATA] == ELFDATA2LSB
		       ? section_bytes(binary, "debug_line")
		       : str_of("");
}

static uint64_t take_number(struct cursor *cursor, size_t size)
{
	return number_at(cursor_take(cursor, size), 0, size);
}

static struct str string_at(struct reader *reader, uint64_t form, uint64_t offset)
{
	struct str *all = form == DW_FORM_strp ? &reader->strings : &reader->line_strings, rest;

	if (!all->at)
		*all = section_bytes(reader->binary,
				     form == DW_FORM_strp ? "debug_str" : "debug_line_str");
	rest = str_from(*all, offset);
	return str_cut(&rest, '\0');
}

static void take_field(struct reader *reader, struct cursor *cursor, uint64_t form,
		       struct str *bytes, uint64_t *number)
{
	if (form == DW_FORM_string) {
		*bytes = cursor_string(cursor);
	} else if (form == DW_FORM_line_strp || form == DW_FORM_strp) {
		*bytes = string_at(reader, form, take_number(cursor, reader->offset_bytes));
	} else if (form == DW_FORM_data16) {
		*bytes = cursor_take(cursor, 16);
	} else if (form == DW_FORM_udata) {
		*number = cursor_varint(cursor);
	} else if (form == DW_FORM_data1 || form == DW_FORM_data2) {
		*number = take_number(cursor, form == DW_FORM_data1 ? 1 : 2);
	} else {
		cursor->overrun = true;
	}
}

static struct layout take_layout(struct cursor *cursor)
{
	struct layout layout = { take_number(cursor, 1) };

	cursor->overrun |= !layout.count || layout.count > FIELDS_MAX;
	for (size_t i = 0; i < layout.count && !cursor->overrun; i++) {
		layout.meanings[i] = cursor_varint(cursor);
		layout.forms[i] = cursor_varint(cursor);
	}
	return layout;
}

static struct entry take_entry(struct reader *reader, struct cursor *cursor,
			       const struct layout *layout)
{
	struct entry entry = { str_of(""), str_of("") };

	for (size_t i = 0; i < layout->count; i++) {
		struct str bytes = str_of("");
		uint64_t number = 0;

		take_field(reader, cursor, layout->forms[i], &bytes, &number);
		if (layout->meanings[i] == DW_LNCT_path)
			entry.path = bytes;
		else if (layout->meanings[i] == DW_LNCT_MD5)
			entry.md5 = bytes;
		else if (layout->meanings[i] == DW_LNCT_directory_index)
			entry.folder = number;
	}
	return entry;
}

static void add_file(const struct reader *reader, const struct cursor *cursor, struct entry entry)
{
	struct compiled_file file = { { str_of(""), str_of("") }, str_of(""), entry.md5 };

	if (!cursor->overrun && entry.folder < reader->folders.len) {
		file.folders[0] = entry.folder ? reader->folders.at[0] : str_of("");
		file.folders[1] = reader->folders.at[entry.folder];
		file.name = entry.path;
	}
	vec_add(&reader->table->files, file);
}

static void read_version_5(struct reader *reader, struct cursor *cursor)
{
	struct layout layout = take_layout(cursor);

	for (uint64_t count = cursor_varint(cursor); count && !cursor->overrun; count--)
		vec_add(&reader->folders, take_entry(reader, cursor, &layout).path);
	layout = take_layout(cursor);
	for (uint64_t count = cursor_varint(cursor); count && !cursor->overrun; count--)
		add_file(reader, cursor, take_entry(reader, cursor, &layout));
}

/* Before version 5 there are no checksums, and files count from 1. */
static void read_older(struct reader *reader, struct cursor *cursor, struct str build_folder)
{
	struct entry entry = { str_of(""), str_of("") };

	add_file(reader, cursor, entry);
	vec_add(&reader->folders, build_folder);
	while ((entry.path = cursor_string(cursor)).len)
		vec_add(&reader->folders, entry.path);
	while ((entry.path = cursor_string(cursor)).len) {
		entry.folder = cursor_varint(cursor);
		cursor_varint(cursor); /* time */
		cursor_varint(cursor); /* size */
		add_file(reader, cursor, entry);
	}
}

static void read_parameters(struct line_table *table, struct cursor *head, uint64_t version)
{
	table->step = take_number(head, 1);
	cursor_take(head, version >= 4 ? 2 : 1); /* operations per instruction, default_is_stmt */
	table->line_base = (int)(take_number(head, 1) ^ 0x80) - 0x80;
	table->line_range = take_number(head, 1);
	table->opcode_base = take_number(head, 1);
	table->operand_counts = cursor_take(head, table->opcode_base - 1);
}

void linetable_take(struct line_table *table, struct str *tables, const struct binary *binary,
		    struct str build_folder)
{
	struct cursor all = cursor_over(*tables), one, head;
	uint64_t len = cursor_u32(&all), version;
	struct reader reader = { table, binary, len == UINT32_MAX ? 8 : 4 };

	one = cursor_over(cursor_take(&all, len == UINT32_MAX ? cursor_u64(&all) : len));
	*tables = all.left;
	version = take_number(&one, 2);
	cursor_take(&one, version >= 5 ? 2 : 0); /* sizes of an address and of a segment */
	head = cursor_over(cursor_take(&one, take_number(&one, reader.offset_bytes)));
	read_parameters(table, &head, version);
	table->program = table->line_range ? one.left : str_of("");
	table->files.len = 0;
	if (version == 5)
		read_version_5(&reader, &head);
	else if (version >= 2 && version < 5)
		read_older(&reader, &head, build_folder);
	vec_release(&reader.folders);
}

static bool is_absolute(struct str path)
{
	return str_starts(path, "/") || (path.len > 2 && path.at[1] == ':');
}

const char *linetable_path(const struct compiled_file *file)
{
	const struct str parts[] = { file->folders[0], file->folders[1], file->name };
	struct buf path = { 0 };
	const char *whole;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (is_absolute(parts[i]))
			path.len = 0;
		if (path.len && parts[i].len)
			buf_char(&path, '/');
		buf_str(&path, parts[i]);
	}
	whole = file->name.len ? path_normalize(buf_view(&path)) : NULL;
	buf_release(&path);
	return whole;
}
