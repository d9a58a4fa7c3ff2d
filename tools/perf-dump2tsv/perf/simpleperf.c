/* What simpleperf adds to perf.data: event names, symbols, and its own records. See perf.h. */
#include "perf.h"

enum { FILE_KERNEL, FILE_MODULE, FILE_ELF, FILE_DEX, FILE_SYMBOL_MAP };
enum { KERNEL_SYMBOLS = 32769, EVENT_IDS = 32774 };

struct file_entry {
	const char *path;
	uint64_t type, min_vaddr, offset;
	struct symtab symbols;
};

/* Each line is "name,type,config", and the name can hold commas. */
static void name_events(struct perf *perf, struct str lines)
{
	while (lines.len) {
		struct str line = str_cut(&lines, '\n');
		size_t second = str_find_last(line, ","),
		       first = str_find_last(str_first(line, second), ",");
		uint64_t type, config;

		if (first == NOT_FOUND ||
		    !str_to_dec(str_from(str_first(line, second), first + 1), &type) ||
		    !str_to_dec(str_from(line, second + 1), &config))
			continue;
		vec_each_ptr(attr, &perf->attrs.all)
			if (attr->type == type && attr->config == config && !attr->name)
				attr->name = intern(str_first(line, first));
	}
}

static void recognize(struct perf *perf)
{
	perf->recording->recorder = RECORDER_SIMPLEPERF;
	perf->recording->format = "simpleperf perf.data";
}

void simpleperf_read_meta(struct perf *perf, struct cursor *cursor)
{
	recognize(perf);
	/* The versions that write this feature also step callers back. */
	perf->callers_stepped = true;
	while (cursor->left.len) {
		struct str key = str_cut(&cursor->left, '\0'), value = str_cut(&cursor->left, '\0');

		if (str_is(key, "event_type_info"))
			name_events(perf, value);
	}
}

static void keep_file(struct perf *perf, struct file_entry *entry)
{
	struct file_info *file = recording_file(perf->recording, text_or(entry->path, ""));

	recognize(perf);
	file->placed = entry->type == FILE_ELF || entry->type == FILE_MODULE;
	file->absolute = entry->type == FILE_SYMBOL_MAP;
	file->exec_vaddr = entry->min_vaddr;
	file->exec_offset = entry->offset;
	vec_each(symbol, &entry->symbols.symbols)
		vec_add(&file->symbols.symbols, *symbol);
	symtab_release(&entry->symbols);
}

static void read_packed_file(struct cursor *cursor, struct file_entry *entry)
{
	entry->path = intern(cursor_string(cursor));
	entry->type = cursor_u32(cursor);
	entry->min_vaddr = cursor_u64(cursor);
	for (uint32_t count = cursor_u32(cursor); count && !cursor->overrun; count--) {
		uint64_t start = cursor_u64(cursor), size = cursor_u32(cursor);

		symtab_add(&entry->symbols, start, size, intern(cursor_string(cursor)), 0);
	}
	if (entry->type != FILE_DEX && cursor->left.len >= 8)
		entry->offset = cursor_u64(cursor);
}

/* One field of a protocol buffer: a number, or bytes. */
struct field {
	uint64_t tag, number;
	struct cursor bytes;
};

static bool take_field(struct cursor *cursor, struct field *field)
{
	uint64_t key = cursor->left.len ? cursor_varint(cursor) : 0, type = key & 7;

	*field = (struct field){ key >> 3, .bytes.left = str_of("") };
	if (key && type == 0)
		field->number = cursor_varint(cursor);
	else if (key)
		field->bytes = cursor_over(cursor_take(cursor, type == 2   ? cursor_varint(cursor)
							       : type == 1 ? 8
									   : 4));
	return key && !cursor->overrun;
}

static void read_protobuf_symbol(struct cursor *cursor, struct file_entry *entry)
{
	uint64_t start = 0, size = 0;
	struct str name = str_of("");

	for (struct field field; take_field(cursor, &field);) {
		if (field.tag == 3)
			name = field.bytes.left;
		else if (field.tag <= 2)
			*(field.tag == 1 ? &start : &size) = field.number;
	}
	symtab_add(&entry->symbols, start, size, intern(name), 0);
}

static void read_protobuf_file(struct cursor *cursor, struct file_entry *entry)
{
	for (struct field field, inner; take_field(cursor, &field);) {
		if (field.tag == 1)
			entry->path = intern_to_nul(field.bytes.left);
		else if (field.tag <= 3)
			*(field.tag == 2 ? &entry->type : &entry->min_vaddr) = field.number;
		else if (field.tag == 4)
			read_protobuf_symbol(&field.bytes, entry);
		else if (field.tag == 6 || field.tag == 7) /* an ELF file's offset, or a module's */
			entry->offset = take_field(&field.bytes, &inner) ? inner.number : 0;
		cursor->overrun |= field.bytes.overrun;
	}
}

static void read_files(struct perf *perf, struct cursor *cursor,
		       void (*read_file)(struct cursor *, struct file_entry *))
{
	while (cursor->left.len && !cursor->overrun) {
		struct cursor bytes = cursor_over(cursor_take(cursor, cursor_u32(cursor)));
		struct file_entry entry = { .offset = NONE };

		read_file(&bytes, &entry);
		keep_file(perf, &entry);
		cursor->overrun |= bytes.overrun;
	}
}

void simpleperf_read_files(struct perf *perf, struct cursor *cursor)
{
	read_files(perf, cursor, read_packed_file);
}

void simpleperf_read_protobuf_files(struct perf *perf, struct cursor *cursor)
{
	read_files(perf, cursor, read_protobuf_file);
}

static void read_event_ids(struct perf *perf, struct cursor *cursor)
{
	struct str pairs = cursor_take_array(cursor, cursor_u64(cursor), 16);

	for (; pairs.len; pairs = str_from(pairs, 16))
		if (word_at(pairs, 0) < perf->attrs.all.len)
			attrs_add_id(&perf->attrs, perf->attrs.all.at[word_at(pairs, 0)],
				     word_at(pairs, 1));
}

int simpleperf_record(struct perf *perf, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);

	if (record->type == EVENT_IDS)
		read_event_ids(perf, &cursor);
	else if (record->type == KERNEL_SYMBOLS)
		for (struct str text = cursor_take(&cursor, cursor_u32(&cursor)); text.len;)
			kallsyms_add_line(&perf->recording->kallsyms, str_cut(&text, '\n'));
	if (cursor.overrun)
		return perf_error(perf, record->offset, "a size or count overruns its record");
	return 0;
}
