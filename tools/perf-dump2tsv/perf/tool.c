/* The records that the recorder adds, which in a pipe stand for the header. Declared in perf.h. */
#include "perf.h"

enum { UPDATE_NAME = 2 };

static void read_attr(struct perf *perf, struct cursor *cursor)
{
	uint64_t size = number_at(cursor->left, 4, 4);
	struct attr *attr =
		attrs_add(&perf->attrs, attr_decode(cursor_take(cursor, MAX(size, SMALLEST_ATTR))));

	while (cursor->left.len >= 8)
		attrs_add_id(&perf->attrs, attr, cursor_u64(cursor));
}

static void read_event_type(struct perf *perf, struct cursor *cursor)
{
	uint64_t config = cursor_u64(cursor);

	vec_each_ptr(attr, &perf->attrs.all)
		if (attr->type == TYPE_TRACEPOINT && attr->config == config && !attr->name)
			attr->name = intern_to_nul(cursor->left);
}

static void read_event_update(struct perf *perf, struct cursor *cursor)
{
	uint64_t what = cursor_u64(cursor);
	struct attr *attr = attrs_find(&perf->attrs, cursor_u64(cursor));

	if (what == UPDATE_NAME && attr)
		attr->name = intern_to_nul(cursor->left);
}

int perf_tool_record(struct perf *perf, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);

	if (record->type >= RECORD_FIRST_OF_SIMPLEPERF)
		return simpleperf_record(perf, record);
	if (record->type == RECORD_FEATURE && perf->piped)
		return perf_feature(perf, word_at(record->body, 0), str_from(record->body, 8),
				    record->offset);
	if (record->type == RECORD_ATTR && perf->piped)
		read_attr(perf, &cursor);
	else if (record->type == RECORD_EVENT_TYPE)
		read_event_type(perf, &cursor);
	else if (record->type == RECORD_EVENT_UPDATE)
		read_event_update(perf, &cursor);
	else if (record->type == RECORD_THREAD_MAP && perf->recording->options->wall)
		wall_read_thread_map(perf, &cursor);
	else if (record->type == RECORD_BUILD_ID)
		perf_build_id(perf, record->misc, record->body);
	perf->has_hardware_trace |= record->type == RECORD_AUXTRACE;
	return cursor.overrun
		       ? perf_error(perf, record->offset, "a record is too short for its fields")
		       : 0;
}
