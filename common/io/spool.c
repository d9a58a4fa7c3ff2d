#include "common/io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/base/msg.h"
#include "common/io/path.h"

static const char *temporary_folder(void)
{
	const char *set = getenv("TMPDIR");

	return set && *set ? set : "/tmp";
}

static int cannot_make(void)
{
	return msg_error("%s: cannot make a temporary file: %s; set TMPDIR to a writable folder",
			 temporary_folder(), strerror(errno));
}

const char *spool_folder(void)
{
	struct buf path = { 0 };

	buf_printf(&path, "%s/hotlines-XXXXXX", temporary_folder());
	buf_cstr(&path);
	if (mkdtemp(path.at))
		return path_real(path.at);
	cannot_make();
	return NULL;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
	(void)info, (void)type, (void)place;
	remove(path);
	return 0;
}

void spool_remove_folder(const char *folder)
{
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int spool_open(struct out *spool)
{
	const char *folder = temporary_folder();
	struct buf path = { 0 };
	int fd;

	buf_printf(&path, "%s/hotlines-XXXXXX", folder);
	buf_cstr(&path);
	if ((fd = mkostemp(path.at, O_CLOEXEC)) < 0)
		return cannot_make();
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
