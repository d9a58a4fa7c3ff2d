/* The feature sections: build ids, event names and facts about the run. Declared in perf.h. */
#include "perf.h"

enum { MISC_BUILD_ID_SIZE = 1 << 15, BUILD_ID_BYTES = 20, BUILD_ID_FIELD = 24 };

void perf_build_id(struct perf *perf, uint32_t misc, struct str body)
{
	struct str id = str_first(str_from(body, 4), BUILD_ID_FIELD);
	const char *path = intern_to_nul(str_from(body, 4 + BUILD_ID_FIELD));
	size_t len = misc & MISC_BUILD_ID_SIZE ? number_at(id, BUILD_ID_BYTES, 1) : BUILD_ID_BYTES;

	if (id.len < BUILD_ID_FIELD || mode_of_misc(misc) == MODE_OTHER)
		return;
	/* The kernel's entry may go by the path of a vmlinux. */
	if (mode_of_misc(misc) == MODE_KERNEL &&
	    (strstr(path, "vmlinux") || strstr(path, "[kernel")) && !strstr(path, ".ko"))
		path = KERNEL_PATH;
	recording_file(perf->recording, path)->build_id =
		build_id_hex(id.at, MIN(len, BUILD_ID_BYTES));
}

static void read_build_ids(struct perf *perf, struct cursor *cursor)
{
	while (cursor->left.len >= RECORD_HEADER_BYTES) {
		uint64_t size = number_at(cursor->left, 6, 2);
		struct record entry = record_of(
			cursor_take(cursor, size < RECORD_HEADER_BYTES ? UINT64_MAX : size), 0);

		perf_build_id(perf, entry.misc, entry.body);
	}
}

static void read_host(struct perf *perf, struct cursor *cursor)
{
	perf->recording->host = cursor_counted_name(cursor);
}

static void read_release(struct perf *perf, struct cursor *cursor)
{
	perf->recording->release = cursor_counted_name(cursor);
}

static void read_arch(struct perf *perf, struct cursor *cursor)
{
	perf->recording->arch = cursor_counted_name(cursor);
}

static void read_command(struct perf *perf, struct cursor *cursor)
{
	struct cursor words = *cursor;
	struct buf command = { 0 };

	for (uint32_t count = cursor_u32(&words); count && !words.overrun; count--)
		buf_printf(&command, "%s%s", command.len ? " " : "", cursor_counted_name(&words));
	/* HiPerf stores one string where perf stores a list. */
	perf->recording->command =
		words.overrun ? cursor_counted_name(cursor) : intern_buf(&command);
}

static void read_event_names(struct perf *perf, struct cursor *cursor)
{
	uint32_t count = cursor_u32(cursor), attr_size = cursor_u32(cursor);

	for (uint32_t i = 0; i < count && !cursor->overrun; i++) {
		struct attr *attr = NULL;
		const char *name;
		uint32_t id_count;
		struct str ids;

		cursor_take(cursor, attr_size);
		id_count = cursor_u32(cursor);
		name = cursor_counted_name(cursor);
		ids = cursor_take_array(cursor, id_count, 8);
		if (ids.len)
			attr = attrs_find(&perf->attrs, word_at(ids, 0));
		if (!attr && i < perf->attrs.all.len)
			attr = perf->attrs.all.at[i];
		if (attr && !attr->name)
			attr->name = name;
	}
}

static void (*const readers[])(struct perf *, struct cursor *) = {
	[2] = read_build_ids,
	[3] = read_host,
	[4] = read_release,
	[6] = read_arch,
	[11] = read_command,
	[12] = read_event_names,
	[128] = simpleperf_read_files,
	[129] = simpleperf_read_meta,
	[132] = simpleperf_read_protobuf_files,
	[192] = hiperf_read_files,
	[197] = hiperf_read_stacks,
	[FEATURE_FACTS] = stacksample_read_facts,
};

bool perf_feature_is_used(uint64_t feature)
{
	return feature < COUNT_OF(readers) && readers[feature];
}

int perf_feature(struct perf *perf, uint64_t feature, struct str bytes, uint64_t offset)
{
	struct cursor cursor = cursor_over(bytes);

	if (!perf_feature_is_used(feature))
		return 0;
	readers[feature](perf, &cursor);
	if (cursor.overrun && bytes.len)
		return perf_error(perf, offset,
				  intern_printf("a size or count overruns feature section %u",
						(unsigned)feature));
	return 0;
}
