#include "common/io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/base/msg.h"

int spool_open(struct out *spool)
{
	const char *set = getenv("TMPDIR"), *folder = set && *set ? set : "/tmp";
	struct buf path = { 0 };
	int fd;

	buf_printf(&path, "%s/hotlines-XXXXXX", folder);
	buf_cstr(&path);
	if ((fd = mkostemp(path.at, O_CLOEXEC)) < 0)
		return msg_error(
			"%s: cannot make a temporary file: %s; set TMPDIR to a writable folder",
			folder, strerror(errno));
	unlink(path.at);
	buf_release(&path);
	*spool = (struct out){ .fd = fd,
			       .name = intern_printf("a temporary file in %s (TMPDIR)", folder) };
	return 0;
}

int spool_rewind(struct out *spool)
{
	out_flush(spool);
	lseek(spool->fd, 0, SEEK_SET);
	return out_check(spool);
}

void spool_release(struct out *spool)
{
	if (spool->name)
		close(spool->fd);
	out_release(spool);
	*spool = (struct out){ 0 };
}
