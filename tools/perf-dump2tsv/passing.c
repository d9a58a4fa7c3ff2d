#include "passing.h"

#include <errno.h>
#include <fcntl.h>

#include "common/stream/stream.h"

/* In whole rows, so that a row of failure.h can follow. `text` may be NULL. */
static int pass_rows(struct input *in, struct out *out, struct out *text)
{
	struct row row = { 0 };
	int rc = 0;

	while (!out->error && (rc = input_line(in, &row.line)) > 0) {
		/* A last line without its newline may be half a row, as the next stage must see. */
		if (in->at_end && in->buf.at[in->next - 1] != '\n') {
			buf_str(&out->buf, row.line);
			break;
		}
		row_copy(out, &row);
		if (text && (str_starts(row.line, "src\t") || str_starts(row.line, "file\t")))
			row_copy(text, &row);
	}
	out_flush(out);
	return rc < 0 ? -1 : 0;
}

int pass_stream(struct input *in, struct out *out, const char *text_path)
{
	struct out text = { .name = text_path };
	int rc;

	if (!text_path)
		return pass_rows(in, out, NULL);
	text.fd = open(text_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (text.fd < 0)
		return msg_error("--save-text %s: %s; check the path", text_path, strerror(errno));
	stream_begin(&text);
	rc = pass_rows(in, out, &text);
	return stream_finish(&text) < 0 ? -1 : rc;
}
