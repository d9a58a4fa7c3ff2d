#include "common/stream/profile_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "common/base/msg.h"
#include "common/io/gzip.h"
#include "common/io/protobuf.h"
#include "common/io/regular_file.h"
#include "common/io/spool.h"
#include "common/stream/folded_line.h"
#include "common/stream/unread.h"

/* How far to look for the first line of a text format, past titles and prompts. */
enum { SNIFF_BYTES = 8192, MAGIC_BYTES = 8 };

/* A profile that is copied along with its program is stamped about then, earlier or later. */
#define COPYING_SECONDS 0.5

/* A trace may be a bare list of events. */
static bool starts_json(struct str line, struct str text)
{
	if (str_skip(&line, "[") && !str_trim(line).len)
		return str_has(text, "\"ph\"");
	line = str_trim(line);
	if (!str_skip(&line, "{"))
		return false;
	line = str_trim(line);
	return !line.len || line.at[0] == '"' || line.at[0] == '}';
}

const char *format_of_prof2tsv(enum profile_format format)
{
	static const char *const names[] = {
		[FORMAT_PPROF] = "pprof",     [FORMAT_CALLGRIND] = "callgrind",
		[FORMAT_FOLDED] = "folded",   [FORMAT_JEMALLOC] = "jemalloc",
		[FORMAT_JFR] = "jfr",         [FORMAT_SPEEDSCOPE] = "speedscope",
		[FORMAT_FIREFOX] = "firefox",
	};

	return format < COUNT_OF(names) ? names[format] : NULL;
}

/* Keys come in any order, so the first that tells a format decides. */
static enum profile_format json_format(struct str text)
{
	static const struct {
		const char *key;
		enum profile_format format;
	} keys[] = {
		{ "preprocessedProfileVersion", FORMAT_FIREFOX },
		{ "markerSchema", FORMAT_FIREFOX },
		{ "breakpadId", FORMAT_FIREFOX },
		{ "frameTable", FORMAT_FIREFOX },
		{ "exporter", FORMAT_SPEEDSCOPE },
		{ "profiles", FORMAT_SPEEDSCOPE },
		{ "shared", FORMAT_SPEEDSCOPE },
		{ "nodes", FORMAT_JSON },
		{ "head", FORMAT_JSON },
		{ "rootNodes", FORMAT_JSON },
		{ "traceEvents", FORMAT_JSON },
		{ "ph", FORMAT_JSON },
	};

	if (str_has(str_first(text, 100), "speedscope.app"))
		return FORMAT_SPEEDSCOPE;
	while (text.len) {
		struct str key = str_cut(&text, '"');

		if (str_starts(str_trim(text), ":"))
			for (size_t i = 0; i < COUNT_OF(keys); i++)
				if (str_is(key, keys[i].key))
					return keys[i].format;
	}
	return FORMAT_JSON;
}

/* pprof has no magic number. It starts with fields of its own, and has bytes that no text has. */
static bool starts_pprof(struct str bytes)
{
	enum { LAST_FIELD = 15, FIELDS_TRIED = 3 };
	struct protobuf_field field;

	bytes = str_first(bytes, SNIFF_BYTES);
	if (!str_has(bytes, "\b"))
		return false;
	for (int i = 0; i < FIELDS_TRIED; i++) {
		enum protobuf_status status = protobuf_take(&bytes, &field);

		if (status != PROTOBUF_TAKEN || field.number > LAST_FIELD)
			return status == PROTOBUF_CUT && i > 0;
	}
	return true;
}

static enum profile_format text_format(struct str text)
{
	bool any_text = false, is_cut = text.len >= SNIFF_BYTES;
	struct str start;

	if (str_is_utf16(text))
		return FORMAT_UTF16;
	if (memchr(text.at, '\0', MIN(text.len, SNIFF_BYTES)))
		return FORMAT_UNKNOWN;
	str_skip_bom(&text);
	for (start = text = str_first(text, SNIFF_BYTES); text.len;) {
		struct str line = str_cut(&text, '\n');

		str_chop(&line, "\r");
		if (str_starts(line, "hotlines\t"))
			return FORMAT_STREAM;
		if (str_starts(line, "magic: PERFILE2") ||
		    (str_starts(line, "record ") && str_has(line, ": type ")))
			return FORMAT_DUMP;
		if (str_starts(line, "# callgrind format") || str_starts(line, "events:"))
			return FORMAT_CALLGRIND;
		line = str_trim(line);
		if (!any_text && str_starts(line, JEMALLOC_MARK))
			return FORMAT_JEMALLOC;
		if (!any_text && starts_json(line, text))
			return json_format(start);
		any_text |= line.len > 0;
	}
	if (folded_text_fits(start, is_cut))
		return FORMAT_FOLDED;
	return any_text ? FORMAT_TEXT : FORMAT_EMPTY;
}

/* Such text would be read as one line, and so as one sample. */
static bool has_bare_returns(const struct profile_file *file)
{
	struct str text = str_trim(str_first(input_waiting(&file->input), SNIFF_BYTES));

	return (file->format == FORMAT_TEXT || file->format == FORMAT_DUMP ||
		file->format == FORMAT_FOLDED || file->format == FORMAT_CALLGRIND ||
		file->format == FORMAT_JEMALLOC) &&
	       str_has(text, "\r") && !str_has(text, "\n");
}

/* No format that we read comes in zstd, but heaptrack's does. A block unpacks only as a whole. */
static struct str unpacked_start(struct input *in)
{
	ZSTD_outBuffer to = { .size = SNIFF_BYTES };
	ZSTD_DCtx *context;

	if (!str_starts(input_waiting(in), "\x28\xb5\x2f\xfd") ||
	    input_want(in, 2 * (size_t)ZSTD_BLOCKSIZE_MAX) < 0)
		return str_first(input_waiting(in), SNIFF_BYTES);
	to.dst = allocate(to.size, 1);
	context = exit_unless_allocated(ZSTD_createDCtx());
	ZSTD_decompressStream(context, &to,
			      &(ZSTD_inBuffer){ input_waiting(in).at, input_waiting(in).len });
	ZSTD_freeDCtx(context);
	return (struct str){ to.dst, to.pos };
}

int profile_file_open(struct profile_file *file, const char *path)
{
	struct input *in = &file->input;
	const char *unread;
	struct stat info;

	*file = (struct profile_file){ 0 };
	if (input_open(in, path) < 0 || input_want(in, MAGIC_BYTES) < 0)
		return -1;
	if (fstat(in->fd, &info) == 0 && S_ISREG(info.st_mode)) {
		file->written = info.st_mtim;
		file->size = (uint64_t)info.st_size;
	}
	if (input_gunzip(in) < 0 || input_want(in, MAGIC_BYTES) < 0)
		return -1;
	if (str_starts(input_waiting(in), "PERFILE2"))
		file->format = FORMAT_PERF;
	else if (str_starts(input_waiting(in), "2ELIFREP"))
		file->format = FORMAT_PERF_SWAPPED;
	else if (str_starts(input_waiting(in), "PERFFILE") ||
		 str_starts(input_waiting(in), "ELIFFREP"))
		file->format = FORMAT_PERF_FIRST;
	else if (str_equal(str_first(input_waiting(in), sizeof("FLR")),
			   (struct str){ "FLR", sizeof("FLR") }))
		file->format = FORMAT_JFR;
	else if (input_want(in, SNIFF_BYTES) < 0)
		return -1;
	else if (starts_pprof(input_waiting(in)))
		file->format = FORMAT_PPROF;
	else
		file->format = text_format(input_waiting(in));
	unread = unread_format(unpacked_start(in));
	if (unread)
		return msg_error("%s: %s", in->name, unread);
	if (has_bare_returns(file))
		return msg_error("%s: its lines end in a bare carriage return; convert them with "
				 "tr '\\r' '\\n'",
				 in->name);
	return 0;
}

/* `length` is the length of the line so far. An endless line must not fill the disk. */
static int check_line_length(const struct input *in, size_t *length)
{
	struct str block = input_waiting(in);
	const char *last = memrchr(block.at, '\n', block.len);

	*length = last ? (size_t)(block.at + block.len - last - 1) : *length + block.len;
	if (*length <= LINE_MAX_BYTES)
		return 0;
	return msg_error("%s: byte %llu: " LINE_TOO_LONG, in->name,
			 (unsigned long long)(input_offset(in) + block.len - *length));
}

int profile_file_copy(struct profile_file *file, struct out *to)
{
	struct input *in = &file->input;
	size_t length = 0;

	do {
		if (file->format == FORMAT_DUMP && check_line_length(in, &length) < 0)
			return -1;
		buf_str(&to->buf, input_waiting(in));
		out_flush(to);
		in->next = in->buf.len;
		if (input_want(in, 1) < 0)
			return -1;
	} while (input_waiting(in).len && !to->error);
	return 0;
}

static bool is_file_from_start(const struct input *in, struct stat *info)
{
	return !in->read && fstat(in->fd, info) == 0 && S_ISREG(info->st_mode) &&
	       lseek(in->fd, 0, SEEK_CUR) == (off_t)in->buf.len;
}

int profile_file_make_seekable(struct profile_file *file)
{
	const char *name = file->input.name;
	struct stat info;

	if (!is_file_from_start(&file->input, &info)) {
		if (spool_open(&file->spool) < 0 || profile_file_copy(file, &file->spool) < 0 ||
		    spool_rewind(&file->spool) < 0)
			return -1;
		input_close(&file->input);
		file->input = input_borrow(file->spool.fd, name);
		fstat(file->spool.fd, &info);
	}
	file->size = (uint64_t)info.st_size;
	return 0;
}

int profile_file_read_at(const struct profile_file *file, uint64_t offset, size_t len,
			 struct buf *to)
{
	while (len) {
		ssize_t got = pread(file->input.fd, buf_room(to, len), len, (off_t)offset);

		if (got <= 0)
			return msg_error("%s: byte %llu: cannot read: %s; copy the file again",
					 file->input.name, (unsigned long long)offset,
					 got ? strerror(errno) : "the file has shrunk");
		to->len += (size_t)got;
		offset += (uint64_t)got;
		len -= (size_t)got;
	}
	return 0;
}

bool profile_file_predates(const struct profile_file *file, const char *path)
{
	struct stat info;

	return path && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
	       is_later_by(COPYING_SECONDS, info.st_mtim, file->written);
}

void profile_file_close(struct profile_file *file)
{
	input_close(&file->input);
	spool_release(&file->spool);
}

int profile_files_convert(struct strings paths,
			  int (*convert)(struct profile_file *file, struct out *out))
{
	struct out out = out_to_stdout();

	for (size_t i = 0; i < MAX(paths.len, 1); i++) {
		USE_SCRATCH_MEMORY();
		struct profile_file file;
		int rc = profile_file_open(&file, paths.len ? paths.at[i] : "-") < 0
				 ? -1
				 : convert(&file, &out);

		profile_file_close(&file);
		if (rc < 0)
			return -1;
	}
	return out_finish(&out);
}
