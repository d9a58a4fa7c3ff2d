#include "reader.h"

#include "common/base/msg.h"
#include "log.h"
#include "record.h"

#define TOO_LONG "it passes the limit of 1 MiB"
#define NO_BREAK_SPACE "\xc2\xa0"
enum { PIECE_MAX_BYTES = 1 << 20, HEAD_BYTES = 512 };

struct reader {
	struct input *in;
	struct listener *listener;
	struct log log;
	struct buf record, spaced;
	uint64_t record_line; /* where the open record starts; 0 between records */
	bool is_skipping;     /* the open record is of no use */
	/* The first fault, and how many there were. */
	const char *fault;
	uint64_t fault_line, faults;
};

static void note_fault(struct reader *reader, uint64_t line, const char *fault)
{
	if (reader->faults++)
		return;
	reader->fault = fault;
	reader->fault_line = line;
}

static bool has_line_end(const struct input *in)
{
	return memchr(input_waiting(in).at, '\n', input_waiting(in).len);
}

/* As input_line, but a line past the limit is skipped, and given as empty with `is_long` set. */
static int next_line(struct input *in, struct str *line, bool *is_long)
{
	int rc;

	*is_long = false;
	while (!has_line_end(in) && !in->at_end) {
		if (input_waiting(in).len > PIECE_MAX_BYTES) {
			*is_long = true;
			if (input_skip(in, input_waiting(in).len - 1) < 0)
				return -1;
		}
		if (input_want(in, input_waiting(in).len + 1) < 0)
			return -1;
	}
	rc = input_line(in, line);
	if (*is_long)
		line->len = 0;
	return rc;
}

static bool starts_record(struct str line)
{
	return str_skip(&line, "--- !") &&
	       (str_starts(line, "Passed") || str_starts(line, "Missed") ||
		str_starts(line, "Analysis") || str_starts(line, "Failure"));
}

static void close_record(struct reader *reader, const char *fault)
{
	if (!fault && !reader->is_skipping)
		fault = record_parse(buf_view(&reader->record), reader->listener);
	if (fault)
		note_fault(reader, reader->record_line, fault);
	reader->record_line = 0;
}

/* Most records are of other passes. Keeping those from libyaml saves most of the time. */
static bool names_other_pass(struct str line)
{
	return str_skip(&line, "Pass:") && !str_has(line, "'") && !str_has(line, "\"") &&
	       !llvm_pass_matters(str_trim(str_cut(&line, '#')));
}

static void take_line(struct reader *reader, struct str line, bool is_long)
{
	if (starts_record(line)) {
		if (reader->record_line)
			close_record(reader, "it is cut short");
		reader->record_line = reader->in->line;
		reader->record.len = 0;
		reader->is_skipping = false;
		reader->listener->seen++;
	}
	if (!reader->record_line) {
		log_line(&reader->log, line, reader->listener);
	} else if (str_is(str_trim_end(line), "...")) {
		close_record(reader, NULL);
	} else if (reader->is_skipping || names_other_pass(line)) {
		reader->is_skipping = true;
	} else if (is_long || reader->record.len + line.len > PIECE_MAX_BYTES) {
		close_record(reader, TOO_LONG);
	} else {
		buf_str(&reader->record, line);
		buf_char(&reader->record, '\n');
	}
}

/* Text that was copied from a web page has no-break spaces. */
static struct str with_plain_spaces(struct buf *spaced, struct str line)
{
	size_t at;

	spaced->len = 0;
	while ((at = str_find(line, NO_BREAK_SPACE)) != NOT_FOUND) {
		buf_str(spaced, str_first(line, at));
		buf_char(spaced, ' ');
		line = str_from(line, at + strlen(NO_BREAK_SPACE));
	}
	if (!spaced->len)
		return line;
	buf_str(spaced, line);
	return buf_view(spaced);
}

/* What keeps a file that starts so from being read, with the cure; or NULL. */
static const char *refusal(struct str head)
{
	if (str_is_utf16(head))
		return UTF16_FAULT;
	if (str_is_gzip(head))
		return "it is compressed; unpack it, or for gcc's JSON build with -fopt-info "
		       "instead";
	if (str_starts(head, "RMRK"))
		return "it is LLVM's bitstream; build with -fsave-optimization-record=yaml";
	if (memchr(head.at, '\0', head.len))
		return "it is not text; name a build log, or the compiler's YAML records";
	return NULL;
}

/* Returns 0, or -1 after a message. */
static int read_lines(struct reader *reader)
{
	struct input *in = reader->in;
	bool is_long, is_ended = true;
	struct str line, rest;
	int rc;

	while ((rc = next_line(in, &line, &is_long)) > 0) {
		is_ended = !in->at_end || input_waiting(in).len ||
			   str_ends_in_any((struct str){ in->buf.at, in->next }, "\r\n");
		/* A progress line ends with a carriage return alone. */
		rest = with_plain_spaces(&reader->spaced, line);
		do
			take_line(reader, str_cut(&rest, '\r'), is_long);
		while (rest.len);
		if (!is_ended && !reader->record_line && !str_is(str_trim(line), "...") &&
		    reader->listener->seen) {
			msg_print_at(in->name, in->line,
				     "warning: the last line has no end, so the file may be cut "
				     "short; if remarks are missing, build again");
		}
	}
	if (reader->record_line)
		close_record(reader, "it is cut short");
	return rc;
}

bool read_remarks(struct input *in, bool is_named, struct listener *listener)
{
	struct reader reader = { in, listener };
	const char *refused;
	bool is_read;

	listener->seen = listener->folders.len = 0;
	if (input_want(in, HEAD_BYTES) < 0)
		return false;
	refused = refusal(str_first(input_waiting(in), HEAD_BYTES));
	if (refused && is_named)
		msg_warn("%s: no remarks were read: %s", in->name, refused);
	if (refused)
		return !is_named;
	is_read = read_lines(&reader) == 0;
	buf_release(&reader.log.plain);
	buf_release(&reader.record);
	buf_release(&reader.spaced);
	if (reader.faults)
		msg_print_at(in->name, reader.fault_line,
			     "warning: this record is left out%s: %s; build again to have it whole",
			     reader.faults > 1 ? ", with other damaged ones" : "", reader.fault);
	if (is_read && is_named && !listener->seen) {
		msg_warn("%s: holds no remarks; " HOW_TO_GET_REMARKS, in->name);
		return false;
	}
	return is_read && !reader.faults;
}
