#include "linetable.h"

#include <dwarf.h>

#include "common/base/cursor.h"

enum { FIELDS_MAX = 8 };

struct reader {
	struct str strings, line_strings;
	size_t offset_bytes;
	VEC(struct str) folders;
	void (*visit)(void *context, const struct compiled_file *file);
	void *context;
};

struct entry {
	struct str path, md5;
	uint64_t folder;
};

struct layout {
	size_t count;
	uint64_t meanings[FIELDS_MAX], forms[FIELDS_MAX];
};

static struct str section_bytes(const struct binary *binary, const char *name)
{
	GElf_Shdr header;
	Elf_Scn *section = binary_section(binary, name, &header);
	const Elf_Data *data;

	if (!section || ((header.sh_flags & SHF_COMPRESSED) && elf_compress(section, 0, 0) < 0))
		return str_of("");
	data = elf_getdata(section, NULL);
	return data && data->d_buf ? (struct str){ data->d_buf, data->d_size } : str_of("");
}

static uint64_t take_number(struct cursor *cursor, size_t size)
{
	return number_at(cursor_take(cursor, size), 0, size);
}

static void take_field(const struct reader *reader, struct cursor *cursor, uint64_t form,
		       struct str *bytes, uint64_t *number)
{
	if (form == DW_FORM_string) {
		*bytes = cursor_string(cursor);
	} else if (form == DW_FORM_line_strp || form == DW_FORM_strp) {
		*bytes = str_from(form == DW_FORM_strp ? reader->strings : reader->line_strings,
				  take_number(cursor, reader->offset_bytes));
		*bytes = str_cut(bytes, '\0');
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

static struct entry take_entry(const struct reader *reader, struct cursor *cursor,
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

static void report(const struct reader *reader, const struct cursor *cursor, struct entry entry)
{
	if (!cursor->overrun && entry.folder < reader->folders.len)
		reader->visit(reader->context,
			      &(struct compiled_file){
				      { entry.folder ? reader->folders.at[0] : str_of(""),
					reader->folders.at[entry.folder] },
				      entry.path,
				      entry.md5 });
}

static void read_version_5(struct reader *reader, struct cursor *cursor)
{
	struct layout layout = take_layout(cursor);

	for (uint64_t count = cursor_varint(cursor); count && !cursor->overrun; count--)
		vec_add(&reader->folders, take_entry(reader, cursor, &layout).path);
	layout = take_layout(cursor);
	for (uint64_t count = cursor_varint(cursor); count && !cursor->overrun; count--)
		report(reader, cursor, take_entry(reader, cursor, &layout));
}

/* Before version 5 a table tells neither the build folder nor checksums. */
static void read_older(struct reader *reader, struct cursor *cursor)
{
	struct entry entry = { .md5 = str_of("") };

	vec_add(&reader->folders, str_of(""));
	while ((entry.path = cursor_string(cursor)).len)
		vec_add(&reader->folders, entry.path);
	while ((entry.path = cursor_string(cursor)).len) {
		entry.folder = cursor_varint(cursor);
		cursor_varint(cursor); /* time */
		cursor_varint(cursor); /* size */
		report(reader, cursor, entry);
	}
}

static void read_table(struct reader *reader, struct cursor cursor)
{
	uint64_t version = take_number(&cursor, 2);

	/* Sizes, the head's length, and the parameters of the line program. */
	cursor_take(&cursor,
		    (version >= 5 ? 2 : 0) + reader->offset_bytes + (version >= 4 ? 5 : 4));
	cursor_take(&cursor, take_number(&cursor, 1) - 1);
	reader->folders.len = 0;
	if (version == 5)
		read_version_5(reader, &cursor);
	else if (version >= 2 && version < 5)
		read_older(reader, &cursor);
}

void linetable_files(const struct binary *binary,
		     void (*visit)(void *context, const struct compiled_file *file), void *context)
{
	struct reader reader = { str_of(""), section_bytes(binary, ".debug_line_str"),
				 .visit = visit, .context = context };
	struct cursor tables = cursor_over(section_bytes(binary, ".debug_line"));

	if (!reader.line_strings.len)
		reader.strings = section_bytes(binary, ".debug_str");
	while (tables.left.len) {
		uint64_t len = cursor_u32(&tables);

		reader.offset_bytes = len == UINT32_MAX ? 8 : 4;
		read_table(&reader,
			   cursor_over(cursor_take(&tables,
						   len == UINT32_MAX ? cursor_u64(&tables) : len)));
	}
	vec_release(&reader.folders);
}
