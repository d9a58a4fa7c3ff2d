#include "intake.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "msg.h"
#include "regular.h"

/* How far to look for the first line of a text format, past titles and prompts. */
enum { SNIFF_BYTES = 8192, MAGIC_BYTES = 8, GZIP_WINDOW = 15 + 16 };

/* A profile that is copied along with its program is stamped about then, earlier or later. */
#define COPYING_SECONDS 0.5

static long read_inflated(void *context, char *to, size_t room)
{
	struct intake *intake = context;
	z_stream *inflater = intake->inflater;

	inflater->next_out = (Bytef *)to;
	inflater->avail_out = (uInt)room;
	while (inflater->avail_out == room) {
		struct str packed;
		int rc;

		if (input_want(&intake->packed, 2) < 0)
			return -1;
		packed = input_waiting(&intake->packed);
		if (intake->member_ended && !str_is_gzip(packed))
			break;
		if (intake->member_ended)
			inflateReset(inflater);
		inflater->next_in = (Bytef *)packed.at;
		inflater->avail_in = (uInt)packed.len;
		rc = inflate(inflater, Z_NO_FLUSH);
		intake->packed.next += packed.len - inflater->avail_in;
		intake->member_ended = rc == Z_STREAM_END;
		if (rc != Z_OK && rc != Z_STREAM_END)
			return msg_error("%s: byte %llu: the gzip data is %s; copy the file again",
					 intake->packed.name,
					 (unsigned long long)input_offset(&intake->packed),
					 packed.len ? "damaged" : "cut short");
	}
	return (long)(room - inflater->avail_out);
}

static int start_inflating(struct intake *intake)
{
	intake->packed = intake->input;
	intake->input = input_borrow(-1, intake->packed.name);
	intake->input.read = read_inflated;
	intake->input.context = intake;
	intake->inflater = xcalloc(1, sizeof(*intake->inflater));
	if (inflateInit2(intake->inflater, GZIP_WINDOW) != Z_OK)
		return msg_error("%s: zlib cannot start; unpack the file with gunzip",
				 intake->packed.name);
	return input_want(&intake->input, MAGIC_BYTES);
}

static bool starts_json(struct str line)
{
	if (!str_skip(&line, "{"))
		return false;
	line = str_trim(line);
	return !line.len || line.at[0] == '"' || line.at[0] == '}';
}

static enum intake_format text_format(struct str text)
{
	bool any_text = false;

	if (str_is_utf16(text))
		return FORMAT_UTF16;
	if (memchr(text.at, '\0', MIN(text.len, SNIFF_BYTES)))
		return FORMAT_UNKNOWN;
	str_skip_bom(&text);
	for (text = str_first(text, SNIFF_BYTES); text.len;) {
		struct str line = str_cut(&text, '\n');

		str_chop(&line, "\r");
		if (str_starts(line, "hotlines\t"))
			return FORMAT_STREAM;
		if (str_starts(line, "magic: PERFILE2") ||
		    (str_starts(line, "record ") && str_has(line, ": type ")))
			return FORMAT_DUMP;
		line = str_trim(line);
		if (!any_text && starts_json(line))
			return FORMAT_JSON;
		any_text |= line.len > 0;
	}
	return any_text ? FORMAT_TEXT : FORMAT_EMPTY;
}

/* Such text would be read as one line, and so as one sample. */
static bool has_bare_returns(const struct intake *intake)
{
	struct str text = str_trim(str_first(input_waiting(&intake->input), SNIFF_BYTES));

	return (intake->format == FORMAT_TEXT || intake->format == FORMAT_DUMP) &&
	       str_has(text, "\r") && !str_has(text, "\n");
}

int intake_open(struct intake *intake, const char *path)
{
	struct input *in = &intake->input;
	struct stat info;

	*intake = (struct intake){ 0 };
	if (input_open(in, path) < 0 || input_want(in, MAGIC_BYTES) < 0)
		return -1;
	if (fstat(in->fd, &info) == 0 && S_ISREG(info.st_mode)) {
		intake->written = info.st_mtim;
		intake->size = (uint64_t)info.st_size;
	}
	if (str_is_gzip(input_waiting(in)) && start_inflating(intake) < 0)
		return -1;
	if (str_starts(input_waiting(in), "PERFILE2"))
		intake->format = FORMAT_PERF;
	else if (str_starts(input_waiting(in), "2ELIFREP"))
		intake->format = FORMAT_PERF_SWAPPED;
	else if (str_starts(input_waiting(in), "PERFFILE") ||
		 str_starts(input_waiting(in), "ELIFFREP"))
		intake->format = FORMAT_PERF_FIRST;
	else if (input_want(in, SNIFF_BYTES) < 0)
		return -1;
	else
		intake->format = text_format(input_waiting(in));
	if (has_bare_returns(intake))
		return msg_error("%s: its lines end in a bare carriage return; convert them with "
				 "tr '\\r' '\\n'",
				 in->name);
	return 0;
}

/* `run` is the length of the line so far. An endless line must not fill the disk. */
static int check_line_length(const struct input *in, size_t *run)
{
	struct str block = input_waiting(in);
	const char *last = memrchr(block.at, '\n', block.len);

	*run = last ? (size_t)(block.at + block.len - last - 1) : *run + block.len;
	if (*run <= LINE_MAX_BYTES)
		return 0;
	return msg_error("%s: byte %llu: " LINE_TOO_LONG, in->name,
			 (unsigned long long)(input_offset(in) + block.len - *run));
}

int intake_copy(struct intake *intake, struct out *to)
{
	struct input *in = &intake->input;
	size_t run = 0;

	do {
		if (intake->format == FORMAT_DUMP && check_line_length(in, &run) < 0)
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

int intake_make_seekable(struct intake *intake)
{
	const char *name = intake->input.name;
	struct stat info;

	if (!is_file_from_start(&intake->input, &info)) {
		if (spool_open(&intake->spool) < 0 || intake_copy(intake, &intake->spool) < 0 ||
		    spool_rewind(&intake->spool) < 0)
			return -1;
		input_close(&intake->input);
		intake->input = input_borrow(intake->spool.fd, name);
		fstat(intake->spool.fd, &info);
	}
	intake->size = (uint64_t)info.st_size;
	return 0;
}

int intake_read_at(const struct intake *intake, uint64_t offset, size_t len, struct buf *to)
{
	while (len) {
		ssize_t got = pread(intake->input.fd, buf_room(to, len), len, (off_t)offset);

		if (got <= 0)
			return msg_error("%s: byte %llu: cannot read: %s; copy the file again",
					 intake->input.name, (unsigned long long)offset,
					 got ? strerror(errno) : "the file has shrunk");
		to->len += (size_t)got;
		offset += (uint64_t)got;
		len -= (size_t)got;
	}
	return 0;
}

bool intake_predates(const struct intake *intake, const char *path)
{
	struct stat info;

	return path && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
	       is_later_by(COPYING_SECONDS, info.st_mtim, intake->written);
}

void intake_close(struct intake *intake)
{
	if (intake->inflater)
		inflateEnd(intake->inflater);
	free(intake->inflater);
	input_close(&intake->input);
	input_close(&intake->packed);
	spool_release(&intake->spool);
}
