/* Cuts bytes into records, and sends the kernel's on in order of time. Declared in perf.h. */
#include <zstd.h>

#include "perf.h"

enum { UNPACKED_BLOCK = 1 << 18, BARE_TRACING_RECORD = 16, RECORD_MAX_BYTES = 64 << 20 };

/* The state of one sequence of records: a data section, a pipe, or one file of a directory. */
struct framer {
	struct perf *perf;
	ZSTD_DStream *decoder;
	struct buf unpacked; /* a record can straddle two compressed ones */
	uint64_t unpacked_skip;
};

static size_t record_size(struct str header)
{
	size_t size = number_at(header, 6, 2);

	/* simpleperf's own records keep the upper half of their size in misc. */
	return number_at(header, 0, 4) >= RECORD_FIRST_OF_SIMPLEPERF
		       ? size | number_at(header, 4, 2) << 16
		       : size;
}

/* The bytes that follow a record without being counted in its size. */
static uint64_t payload_size(struct str bytes)
{
	uint64_t type = number_at(bytes, 0, 4);

	if (type == RECORD_AUXTRACE)
		return word_at(bytes, 1);
	if (type == RECORD_TRACING_DATA && bytes.len <= BARE_TRACING_RECORD)
		return (number_at(bytes, RECORD_HEADER_BYTES, 4) + 7) / 8 * 8;
	return 0;
}

static int take_record(struct perf *perf, struct str bytes, uint64_t offset);

/* simpleperf writes a record that is too long for its size field in pieces. */
static int take_piece(struct perf *perf, const struct record *record)
{
	buf_str(&perf->joined, record->body);
	return perf->joined.len > RECORD_MAX_BYTES
		       ? perf_error(perf, record->offset, "a size or count overruns its record")
		       : 0;
}

static int take_joined(struct perf *perf, uint64_t offset)
{
	struct buf joined = perf->joined;
	int rc = 0;

	perf->joined = (struct buf){ 0 };
	if (joined.len >= RECORD_HEADER_BYTES)
		rc = take_record(perf, buf_view(&joined), offset);
	buf_release(&joined);
	return rc;
}

static bool is_known(uint32_t type)
{
	return type <= RECORD_LAST_OF_KERNEL || type >= RECORD_FIRST_OF_SIMPLEPERF ||
	       (type >= RECORD_FIRST_OF_TOOL && type <= RECORD_LAST_OF_TOOL);
}

static void extend_span(struct perf *perf, uint32_t type, uint64_t time)
{
	/* Other recorders make up records of maps and threads with times far outside the run. */
	bool is_trusted = perf->recording->recorder == RECORDER_PERF || type == RECORD_SAMPLE ||
			  type == RECORD_SWITCH || type == RECORD_SWITCH_CPU_WIDE;

	if (!is_trusted || !is_real_time(time))
		return;
	perf->first_time = perf->first_time ? MIN(perf->first_time, time) : time;
	perf->last_time = MAX(perf->last_time, time);
}

/* Takes one whole record that is not compressed. */
static int take_record(struct perf *perf, struct str bytes, uint64_t offset)
{
	struct record record = record_of(bytes, offset);
	uint64_t time;

	if (!is_known(record.type)) {
		perf->unknown_records++;
		perf->unknown_type = record.type;
		return 0;
	}
	if (record.type == RECORD_FINISHED_ROUND)
		return perf->directory ? 0 : sorter_end_round(&perf->sorter);
	if (record.type == RECORD_SPLIT)
		return take_piece(perf, &record);
	if (record.type == RECORD_SPLIT_END)
		return take_joined(perf, offset);
	if (record.type >= RECORD_FIRST_OF_TOOL)
		return perf_tool_record(perf, &record);
	if (!perf_time_of(perf, &record, &time))
		return perf_deliver(perf, bytes, offset);
	extend_span(perf, record.type, time);
	return sorter_add(&perf->sorter, time, bytes, offset);
}

static int take_unpacked(struct framer *framer, uint64_t offset)
{
	struct str rest = buf_view(&framer->unpacked);

	for (;;) {
		size_t skipped = (size_t)MIN(framer->unpacked_skip, rest.len), size;

		rest = str_from(rest, skipped);
		framer->unpacked_skip -= skipped;
		size = number_at(rest, 6, 2);
		if (rest.len < RECORD_HEADER_BYTES || size > rest.len)
			break;
		if (size < RECORD_HEADER_BYTES)
			return perf_error(framer->perf, offset,
					  "a compressed record's size is impossible");
		if (take_record(framer->perf, str_first(rest, size), offset) < 0)
			return -1;
		framer->unpacked_skip = payload_size(str_first(rest, size));
		rest = str_from(rest, size);
	}
	buf_drop(&framer->unpacked, framer->unpacked.len - rest.len);
	return 0;
}

/* All compressed records are one zstd stream. */
static int unpack(struct framer *framer, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);
	struct str packed = record->type == RECORD_COMPRESSED2
				    ? cursor_take(&cursor, cursor_u64(&cursor))
				    : record->body;
	ZSTD_inBuffer from = { packed.at, packed.len, 0 };
	ZSTD_outBuffer to;

	if (cursor.overrun)
		return perf_error(framer->perf, record->offset,
				  "a size overruns its compressed record");
	if (!framer->decoder && !(framer->decoder = ZSTD_createDStream()))
		return msg_error("%s: zstd cannot start; free some memory",
				 framer->perf->recording->name);
	do {
		size_t result;

		to = (ZSTD_outBuffer){ buf_room(&framer->unpacked, UNPACKED_BLOCK), UNPACKED_BLOCK,
				       0 };
		result = ZSTD_decompressStream(framer->decoder, &to, &from);
		if (ZSTD_isError(result))
			return perf_error(framer->perf, record->offset,
					  intern_printf("zstd cannot unpack a record (%s)",
							ZSTD_getErrorName(result)));
		framer->unpacked.len += to.pos;
		if (take_unpacked(framer, record->offset) < 0)
			return -1;
	} while (from.pos < from.size || to.pos == to.size);
	return 0;
}

static int take(struct framer *framer, struct str bytes, uint64_t offset)
{
	struct record record = record_of(bytes, offset);

	if (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED2)
		return unpack(framer, &record);
	return take_record(framer->perf, bytes, offset);
}

/* Where the end is not known, a broken last record is the mark of a recorder that was killed. */
static int stop_short(struct perf *perf, uint64_t offset, uint64_t end, const char *what)
{
	if (end != NONE)
		return perf_error(perf, offset, what);
	perf->unfinished = true;
	return 0;
}

static int read_records(struct framer *framer, struct input *in, uint64_t end)
{
	struct perf *perf = framer->perf;

	for (uint64_t offset; (offset = input_offset(in)) < end;) {
		struct str bytes;
		uint64_t payload;
		size_t size;

		if (input_want(in, RECORD_HEADER_BYTES) < 0)
			return -1;
		if (!input_waiting(in).len && end == NONE)
			break;
		size = record_size(input_waiting(in));
		if (input_waiting(in).len < RECORD_HEADER_BYTES || (perf->unfinished && !size))
			return stop_short(perf, offset, end, "a record is cut short");
		if (size < RECORD_HEADER_BYTES || size > MIN(end - offset, RECORD_MAX_BYTES))
			return perf_error(perf, offset, "a record's size is impossible");
		if (input_want(in, size) < 0)
			return -1;
		if ((bytes = str_first(input_waiting(in), size)).len < size)
			return stop_short(perf, offset, end, "a record is cut short");
		payload = payload_size(bytes);
		in->next += size;
		if (payload > end - offset - size)
			return perf_error(perf, offset, "a record's payload overruns the data");
		if (take(framer, bytes, offset) < 0 || input_skip(in, payload) < 0)
			return -1;
		perf->unfinished |= input_offset(in) < offset + size + payload;
	}
	return 0;
}

int perf_read_records(struct perf *perf, struct input *in, uint64_t len)
{
	struct framer framer = { perf };
	int rc = read_records(&framer, in, len == NONE ? NONE : input_offset(in) + len);

	perf->unfinished |= framer.unpacked.len > 0;
	ZSTD_freeDStream(framer.decoder);
	buf_release(&framer.unpacked);
	return rc;
}
