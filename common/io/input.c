#include "common/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"

enum { READ_BLOCK = 1 << 17 };

struct input input_borrow(int fd, const char *name)
{
	return (struct input){ .fd = fd, .name = name, .borrowed = true };
}

int input_open(struct input *in, const char *path)
{
	*in = input_borrow(STDIN_FILENO, "<stdin>");
	if (strcmp(path, "-") == 0) {
		if (isatty(STDIN_FILENO))
			return msg_error(
				"<stdin>: is a terminal; name a file or pipe one in (see --help)");
		return 0;
	}
	/* A file that was passed as a descriptor is better known by its own name. */
	in->name = path_is_under(path, "/dev/fd") ? text_or(path_real(path), path) : path;
	in->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (in->fd < 0)
		return msg_error("%s: cannot open: %s; check the path and its permissions", path,
				 strerror(errno));
	in->borrowed = false;
	return 0;
}

void input_close(struct input *in)
{
	if (in->close)
		in->close(in->context);
	if (in->name && !in->borrowed)
		close(in->fd);
	buf_release(&in->buf);
	*in = (struct input){ 0 };
}

static long read_some(struct input *in, char *to, size_t room)
{
	ssize_t got;

	if (in->read)
		return in->read(in->context, to, room);
	if (in->before_read)
		in->before_read(in->context, in->fd);
	do
		got = read(in->fd, to, room);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		return msg_error("%s: cannot read: %s; name a readable file", in->name,
				 strerror(errno));
	return got;
}

static int read_more(struct input *in)
{
	long got;

	buf_drop(&in->buf, in->next);
	in->offset += in->next;
	in->next = 0;
	got = read_some(in, buf_room(&in->buf, READ_BLOCK), READ_BLOCK);
	if (got < 0)
		return -1;
	in->buf.len += (size_t)got;
	in->at_end = got == 0;
	return 0;
}

int input_want(struct input *in, size_t count)
{
	while (in->buf.len - in->next < count && !in->at_end)
		if (read_more(in) < 0)
			return -1;
	return 0;
}

int input_skip(struct input *in, uint64_t count)
{
	while (count) {
		size_t step;

		if (input_want(in, 1) < 0)
			return -1;
		step = (size_t)MIN(count, input_waiting(in).len);
		if (!step)
			break;
		in->next += step;
		count -= step;
	}
	return 0;
}

void input_seek(struct input *in, uint64_t offset)
{
	in->at_end = lseek(in->fd, (off_t)offset, SEEK_SET) < 0;
	in->offset = offset;
	in->buf.len = in->next = 0;
}

int input_read_line(struct input *in, struct str *line)
{
	struct str waiting = input_waiting(in);
	size_t searched = 0;

	while (!in->at_end && !memchr(waiting.at + searched, '\n', waiting.len - searched)) {
		searched = waiting.len;
		if (searched > LINE_MAX_BYTES)
			return msg_error_at(in->name, in->line + 1, LINE_TOO_LONG);
		if (read_more(in) < 0)
			return -1;
		waiting = input_waiting(in);
	}
	if (!waiting.len)
		return 0;
	*line = str_cut(&waiting, '\n');
	in->next = in->buf.len - waiting.len;
	in->line++;
	str_chop(line, "\r");
	str_skip_bom(line);
	return 1;
}
