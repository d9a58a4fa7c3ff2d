/* The fields that any record can carry: its event, time and thread. Declared in perf.h. */
#include "perf.h"

struct attr *perf_attr_of(const struct perf *perf, const struct record *record)
{
	struct attr *first = perf->attrs.all.len ? perf->attrs.all.at[0] : NULL, *attr;
	bool sample = record->type == RECORD_SAMPLE;
	uint64_t id;

	if (perf->attrs.all.len <= 1 || !(first->fields & (HAS_IDENTIFIER | HAS_ID)))
		return first;
	if (first->fields & HAS_IDENTIFIER)
		id = sample ? word_at(record->body, 0) : word_from_end(record->body, 1);
	else if (sample)
		id = word_at(record->body,
			     words_of(first->fields, HAS_IP | HAS_TID | HAS_TIME | HAS_ADDR));
	else
		id = word_from_end(record->body,
				   1 + words_of(first->fields, HAS_STREAM_ID | HAS_CPU));
	attr = attrs_find(&perf->attrs, id);
	/* The records that the recorder makes up carry id 0. */
	return attr ? attr : !id || !sample ? first : NULL;
}

bool perf_time_of(const struct perf *perf, const struct record *record, uint64_t *time)
{
	const struct attr *attr = perf_attr_of(perf, record);

	/* If maps have no time, samples must keep their place among them. */
	if (!attr || !(attr->fields & HAS_TIME) || !perf->attrs.all.at[0]->ids_everywhere)
		return false;
	if (record->type == RECORD_SAMPLE)
		*time = word_at(record->body,
				words_of(attr->fields, HAS_IDENTIFIER | HAS_IP | HAS_TID));
	else
		*time = word_from_end(record->body,
				      1 + words_of(attr->fields, HAS_ID | HAS_STREAM_ID | HAS_CPU |
									 HAS_IDENTIFIER));
	return *time != UINT64_MAX;
}

struct str perf_trailer(const struct attr *attr, const struct record *record)
{
	size_t len = 8 * words_of(attr->fields, HAS_TID | HAS_TIME | HAS_ID | HAS_STREAM_ID |
							HAS_CPU | HAS_IDENTIFIER);

	return str_from(record->body, record->body.len - MIN(len, record->body.len));
}
