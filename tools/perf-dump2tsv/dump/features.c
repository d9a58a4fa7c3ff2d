#include "features.h"

enum { SCAN_BLOCK = 1 << 20, SCAN_OVERLAP = 64 };

struct features {
	struct dump *dump;
	uint64_t number;
	struct file_info *file;
};

/* Sets `offset` to where the features start, or to the size if there are none. */
static int find_features(const struct profile_file *profile, uint64_t *offset)
{
	struct buf block = { 0 };
	uint64_t line_end = profile->size;
	int rc = 0;

	*offset = profile->size;
	/* The search stops at a line past the limit, which reading the records will report. */
	for (uint64_t end = profile->size; end && rc == 0 && line_end - end <= LINE_MAX_BYTES;
	     end -= MIN(end, SCAN_BLOCK)) {
		uint64_t start = end - MIN(end, SCAN_BLOCK);
		size_t at;

		block.len = 0;
		rc = profile_file_read_at(profile, start,
					  (size_t)(MIN(end + SCAN_OVERLAP, profile->size) - start),
					  &block);
		at = str_find(buf_view(&block), "\n ==== feature sections ====");
		if (at != NOT_FOUND)
			*offset = start + at;
		if (at != NOT_FOUND || str_has(buf_view(&block), "\nrecord sample: "))
			break;
		if (str_has(buf_view(&block), "\n"))
			line_end = start;
	}
	buf_release(&block);
	return rc;
}

/* event name[0]: hw-cpu-cycles ids: 11,12 */
static void read_event_name(struct dump *dump, struct str text)
{
	size_t ids_at;
	struct str ids;
	const char *name;

	if (!str_skip(&text, "event name["))
		return;
	str_cut(&text, ':');
	ids_at = str_find_last(text, " ids:");
	ids = str_from(text, ids_at);
	name = intern(str_trim(str_first(text, ids_at)));
	vec_add(&dump->event_names, name);
	str_cut(&ids, ':');
	for (uint64_t id; ids.len;)
		if (str_to_dec(str_trim(str_cut(&ids, ',')), &id) &&
		    numbering_intern(&dump->named_ids, id) == dump->id_names.len)
			vec_add(&dump->id_names, name);
}

/* 00000 [0x0000000000002100@0x00000090]  main */
static void read_symbol(struct file_info *file, struct str text)
{
	uint64_t index, start, size;

	/* A symbol without a size gets its extent from the frames that name it. */
	if (str_take_dec(&text, &index) && str_skip(&text, " [") && str_take_hex(&text, &start) &&
	    str_skip(&text, "@") && str_take_hex(&text, &size) && str_skip(&text, "]") && size)
		symtab_add(&file->symbols, start, size, intern(str_trim(text)), UINT32_MAX);
}

static void read_file_line(struct features *features, struct str text)
{
	struct file_info *file = features->file;

	if (str_skip(&text, "filePath:")) {
		features->file = recording_file(features->dump->recording, intern(text));
	} else if (!file) {
		return;
	} else if (str_skip(&text, "minExecAddr:")) {
		file->placed = str_to_hex(text, &file->exec_vaddr) && file->exec_vaddr != NONE;
	} else if (str_skip(&text, "minExecAddrFileOffset:")) {
		str_to_hex(text, &file->exec_offset);
	} else if (str_skip(&text, "buildId:'")) {
		text = str_cut(&text, '\'');
		file->build_id = text.len ? intern(text) : NULL;
	} else {
		read_symbol(file, text);
	}
}

static void read_line(struct features *features, struct str line)
{
	struct recording *recording = features->dump->recording;
	const char **const facts[] = { [3] = &recording->host,
				       [4] = &recording->release,
				       [6] = &recording->arch,
				       [11] = &recording->command };
	struct str text = str_trim(line);

	if (str_skip(&line, "  feature ") && str_take_dec(&line, &features->number))
		return;
	if (features->number == 12)
		read_event_name(features->dump, text);
	else if (features->number == 192)
		read_file_line(features, text);
	else if (features->number < COUNT_OF(facts) && facts[features->number] &&
		 !*facts[features->number] && text.len)
		*facts[features->number] = intern(text);
}

int dump_read_features(struct dump *dump, struct profile_file *profile)
{
	struct features features = { dump };
	struct str line;
	uint64_t offset;
	int rc = find_features(profile, &offset);

	input_seek(dump->in, offset);
	while (rc >= 0 && (rc = input_line(dump->in, &line)) > 0)
		read_line(&features, line);
	input_seek(dump->in, 0);
	dump->in->line = 0;
	dump->arm = recording_is_arm(dump->recording);
	dump->hongmeng = recording_is_hongmeng(dump->recording);
	return rc;
}
