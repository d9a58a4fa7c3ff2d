#include "common/stream/stream.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/io/failure.h"
#include "common/io/gzip.h"
#include "common/io/progress.h"

/* Lines of prose that may stand above the header, such as a title or a pasted prompt. */
enum { PREAMBLE_MAX_LINES = 20 };

struct stream stream_over(struct strings paths)
{
	static const char *standard_input[] = { "-" };

	return (struct stream){ .paths = paths.len ? paths
						   : (struct strings){ standard_input, 1, 1 } };
}

static void flush(void *out, int fd)
{
	(void)fd;
	out_flush(out);
}

void stream_flush_before_reading(struct stream *stream, struct out *out)
{
	stream->before_read = flush;
	stream->context = out;
}

void stream_close(struct stream *stream)
{
	input_close(&stream->input);
}

void row_classify(struct row *row)
{
	enum row_kind previous = row->kind;
	struct str word;

	row->columns = row->line;
	row->kind = ROW_SAMPLE;
	if (str_skip(&row->columns, "sample\t"))
		return;
	word = str_cut(&row->columns, '\t');
	/* Rows of one kind mostly follow each other. */
	if (previous < ROW_KINDS && str_is(word, schemas[previous].name)) {
		row->kind = previous;
		return;
	}
	for (row->kind = 0; word.len && row->kind < ROW_KINDS; row->kind++)
		if (word.at[0] == schemas[row->kind].name[0] &&
		    str_is(word, schemas[row->kind].name))
			return;
	word = str_trim_end(word);
	row->kind = str_is(word, "hotlines") ? ROW_HEADER
		    : str_is(word, "end")    ? ROW_END
					     : ROW_OTHER;
}

enum stage row_stage(const struct row *row)
{
	const struct schema *gap = &schemas[ROW_GAP];
	struct str rest = row->columns;

	if (row->kind != ROW_GAP)
		return row->kind < ROW_KINDS ? schemas[row->kind].stage : STAGE_READER;
	for (size_t i = 0; i < gap->count; i++) {
		struct str column = str_cut(&rest, '\t');

		for (enum stage stage = gap->stage;
		     gap->columns[i].words == stage_words && stage_words[stage]; stage++)
			if (str_is(column, stage_words[stage]))
				return stage;
	}
	return gap->stage;
}

static int accept_header(struct stream *stream, const struct row *row)
{
	struct str rest = row->columns, column = str_trim(str_cut(&rest, '\t'));
	uint64_t version;

	if (stream->state == STREAM_INSIDE)
		return row_error(
			row,
			"a second header, before the first stream's end row; that stream was cut "
			"short, so make it again, and merge whole streams with addrcollect");
	if (stream->any_header && !stream->merging)
		return row_error(row,
				 "a second stream starts here; merge streams with addrcollect");
	if (!str_to_dec(column, &version) || !version)
		return row_error(row,
				 "'%.*s' is not a format version; the first row must be "
				 "'hotlines', a tab and %d",
				 STR_SHOWN(column), FORMAT_VERSION);
	if (version > FORMAT_VERSION)
		return row_error(row,
				 "format version %" PRIu64
				 " is newer than this hotlines reads (%d); upgrade hotlines",
				 version, FORMAT_VERSION);
	stream->state = STREAM_INSIDE;
	stream->any_header = true;
	return 0;
}

static int not_a_stream(const struct input *in)
{
	return msg_error_at(in->name, 1,
			    "not a hotlines stream; pass a recording through perf-dump2tsv, or a "
			    "JavaScript profile through jsprof2tsv, first");
}

/* Judges a row outside any stream. Returns 0 to skip it, or -1. */
static int accept_stray(const struct stream *stream, const struct row *row)
{
	if (row->line.at[0] == '#')
		return 0;
	if (stream->state == STREAM_AFTER)
		return row_error(row, "a row follows the end row; put it before the end");
	if (row->kind != ROW_OTHER)
		return row_error(row,
				 "a row comes before the header; keep 'hotlines\\t%d' as the first "
				 "row when filtering",
				 FORMAT_VERSION);
	if (str_is_utf16(row->line))
		return row_error(row, UTF16_FAULT);
	if (row->from->line > PREAMBLE_MAX_LINES || memchr(row->line.at, '\0', row->line.len))
		return not_a_stream(row->from);
	return 0;
}

static int check_complete(const struct stream *stream)
{
	const struct input *in = &stream->input;

	if (stream->state == STREAM_AFTER)
		return 0;
	if (stream->state == STREAM_INSIDE)
		return msg_error_at(
			in->name, in->line,
			"the stream is cut short: it has no end row; an earlier stage failed or a "
			"filter dropped that row, so make the stream again");
	if (in->line)
		return not_a_stream(in);
	return msg_error(
		"%s: the input is empty; it should be the output of perf-dump2tsv or a later stage",
		in->name);
}

/* Fails at the row of a stage that failed: silently if the user has just seen that stage's message.
 */
static int pass_on_failure(struct input *in, struct str row)
{
	const uint64_t line = in->line;
	/* If more rows follow, they are another command's, and that message does not cover them. */
	int more = failure_was_reported(in->fd, row) ? input_line(in, &row) : 1;

	if (more > 0)
		msg_print_at(in->name, line,
			     "the stream is cut short: it came from a stage that failed; see that "
			     "stage's message, and make the stream again");
	return -1;
}

static int open_next(struct stream *stream)
{
	if (input_open(&stream->input, stream->paths.at[stream->next_path++]) < 0)
		return -1;
	stream->input.before_read = stream->before_read;
	stream->input.context = stream->context;
	stream->state = STREAM_BEFORE;
	/* On a pipe the wait is an earlier stage's, which shows its own progress. */
	if (stream->next_path == 1 && lseek(stream->input.fd, 0, SEEK_CUR) >= 0)
		progress_begin("reading", NULL);
	return input_gunzip(&stream->input);
}

/* The next line that is not blank, from this file or the next. */
static int next_line(struct stream *stream, struct str *line)
{
	struct input *in = &stream->input;

	for (;;) {
		int rc = in->name ? input_line(in, line) : 0;

		if (rc > 0 && (!line->len || (is_blank(line->at[0]) && !str_trim_start(*line).len)))
			continue;
		if (rc)
			return rc;
		if (in->name && check_complete(stream) < 0)
			return -1;
		input_close(in);
		if (stream->next_path == stream->paths.len)
			return 0;
		if (open_next(stream) < 0)
			return -1;
	}
}

int stream_next(struct stream *stream, struct row *row)
{
	int rc;

	row->from = &stream->input;
	while ((rc = next_line(stream, &row->line)) > 0) {
		row_classify(row);
		if (row->kind == ROW_OTHER && str_starts(row->line, FAILURE_ROW)) {
			rc = pass_on_failure(&stream->input, row->line);
		} else if (row->kind == ROW_HEADER) {
			rc = accept_header(stream, row) < 0 ? -1 : stream->merging;
		} else if (stream->state != STREAM_INSIDE) {
			rc = accept_stray(stream, row);
		} else if (row->kind == ROW_END) {
			stream->state = STREAM_AFTER;
			rc = stream->merging;
		} else if (stream->input.at_end) {
			/* A last line without its newline may be half a row: do not parse it. */
			rc = check_complete(stream);
		}
		if (rc)
			break;
	}
	return rc;
}

int stream_has_no_samples(const char *name)
{
	return msg_error(
		"%s: the stream has no samples; record for longer, or filter out fewer rows",
		text_or(name, "<stdin>"));
}

void stream_begin(struct out *out)
{
	out->is_final = isatty(out->fd);
	buf_printf(&out->buf, "hotlines\t%d\n", FORMAT_VERSION);
}

void stream_end(struct out *out)
{
	progress_end();
	buf_text(&out->buf, "end\n");
}

int stream_finish(struct out *out)
{
	stream_end(out);
	return out_finish(out);
}
