#include "common/io/out.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/progress.h"

enum { PIPE_BYTES = 1 << 20 };

struct out out_to_stdout(void)
{
	struct out out = { .fd = STDOUT_FILENO, .name = "standard output", .is_final = true };

	/* Allocated now, the buffer outlives the regions of the code that fills it. */
	buf_room(&out.buf, 1);
	/* A large pipe lets a stage run ahead of the next. Anything else refuses, harmlessly. */
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
	return out;
}

void out_flush(struct out *out)
{
	/* A report and a progress line must not share the terminal. */
	if (out->is_final && out->buf.len)
		progress_end();
	for (size_t done = 0; done < out->buf.len && !out->error;) {
		ssize_t written = write(out->fd, out->buf.at + done, out->buf.len - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno != EINTR)
			out->error = errno;
	}
	out->written += out->buf.len;
	out->buf.len = 0;
}

int out_check(const struct out *out)
{
	/* Only a tool that chose to outlive its reader sees EPIPE. */
	if (!out->error || out->error == EPIPE)
		return 0;
	return msg_error("%s: cannot write: %s; make room there, or write elsewhere", out->name,
			 strerror(out->error));
}

int out_finish(struct out *out)
{
	progress_end();
	out_flush(out);
	if (close(out->fd) < 0 && !out->error)
		out->error = errno;
	out_release(out);
	return out_check(out);
}

void out_release(struct out *out)
{
	buf_release(&out->buf);
}
