/* Cuts bytes into records, and sends the kernel's on in order of time. Declared in perf.h. */
#include "perf.h"

static int take_record(struct perf *perf, struct str bytes, uint64_t offset)
{
	struct record record = record_of(bytes, offset);
	uint64_t time;

	if (record.type == RECORD_FINISHED_ROUND)
		return sorter_end_round(&perf->sorter);
	if (record.type >= RECORD_FIRST_OF_TOOL)
		return 0;
	if (!perf_time_of(perf, &record, &time))
		return perf_deliver(perf, bytes, offset);
	return sorter_add(&perf->sorter, time, bytes, offset);
}

int perf_read_records(struct perf *perf, struct input *in, uint64_t len)
{
	uint64_t end = input_offset(in) + len;

	for (uint64_t offset; (offset = input_offset(in)) < end;) {
		size_t size;

		if (input_want(in, RECORD_HEADER_BYTES) < 0)
			return -1;
		size = number_at(input_waiting(in), 6, 2);
		if (size < RECORD_HEADER_BYTES || size > end - offset)
			return perf_error(perf, offset, "a record's size is impossible");
		if (input_want(in, size) < 0 ||
		    take_record(perf, str_first(input_waiting(in), size), offset) < 0)
			return -1;
		in->next += size;
	}
	return 0;
}
