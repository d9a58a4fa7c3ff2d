#include "common/io/out.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/base/msg.h"
#include "common/io/progress.h"

enum { PIPE_BYTES = 1 << 20 };

struct out out_to_stdout(void)
{
	/* A large pipe lets a stage run ahead of the next. Anything else refuses, harmlessly. */
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
	return (struct out){ .fd = STDOUT_FILENO, .name = "standard output", .is_final = true };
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
	out->buf.len = 0;
}

static int report_failure(const struct out *out)
{
	if (!out->error)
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
	return report_failure(out);
}

void out_release(struct out *out)
{
	buf_release(&out->buf);
}

int spool_open(struct out *spool)
{
	const char *set = getenv("TMPDIR"), *folder = set && *set ? set : "/tmp";
	struct buf path = { 0 };
	int fd, error;

	buf_printf(&path, "%s/hotlines-XXXXXX", folder);
	buf_cstr(&path);
	fd = mkostemp(path.at, O_CLOEXEC);
	error = errno;
	if (fd >= 0)
		unlink(path.at);
	buf_release(&path);
	if (fd < 0)
		return msg_error(
			"%s: cannot make a temporary file: %s; set TMPDIR to a writable folder",
			folder, strerror(error));
	*spool = (struct out){ .fd = fd,
			       .name = intern_printf("a temporary file in %s (TMPDIR)", folder) };
	return 0;
}

int spool_rewind(struct out *spool)
{
	out_flush(spool);
	lseek(spool->fd, 0, SEEK_SET);
	return report_failure(spool);
}

void spool_release(struct out *spool)
{
	if (spool->name)
		close(spool->fd);
	out_release(spool);
	*spool = (struct out){ 0 };
}
