#include "common/io/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

enum { MOST_LINKS = 40, HEAD_BYTES = 512, COPY_BYTES = 1 << 30 };

/* The last name of a chain of links, which need not exist. NULL if it names an open descriptor. */
static const char *follow_links(const char *path)
{
	char target[PATH_MAX];

	path = path_as_argument(path);
	for (int links = 0; links < MOST_LINKS; links++) {
		ssize_t len = readlink(path, target, sizeof(target) - 1);

		if (len < 0)
			return path;
		if (path_is_under(text_or(path_real(path_folder(path)), ""), "/proc"))
			return NULL;
		target[len] = '\0';
		path = target[0] == '/' ? intern_text(target)
					: intern_printf("%s/%s", path_folder(path), target);
	}
	return NULL; /* opening it will report the circle */
}

const char *replacement_head(const char *path)
{
	char bytes[HEAD_BYTES];
	struct stat info;
	ssize_t got = 0;
	int fd;

	if (stat(path, &info) < 0 || !S_ISREG(info.st_mode) || info.st_size == 0)
		return NULL;
	if ((fd = open_regular(path, &info)) >= 0) {
		got = read(fd, bytes, sizeof(bytes));
		close(fd);
	}
	return intern((struct str){ bytes, (size_t)MAX(got, 0) });
}

/* Makes a file beside the one to replace, and puts its name in `name`. Returns a descriptor, or -1.
 */
static int open_beside(const struct replacement *file, char name[PATH_MAX])
{
	snprintf(name, PATH_MAX, "%s/.hotlines-XXXXXX", path_folder(file->path));
	return mkostemp(name, O_CLOEXEC);
}

static int cannot_write(const struct replacement *file)
{
	return msg_error("%s: cannot write: %s; choose another place for it", file->name,
			 strerror(errno));
}

int replacement_open(struct replacement *file, const char *name)
{
	char beside[PATH_MAX];
	struct stat info;

	*file = (struct replacement){ -1, name, follow_links(name) };
	if (!file->path ||
	    (stat(file->path, &info) < 0 ? errno != ENOENT : !S_ISREG(info.st_mode))) {
		file->path = NULL;
		file->fd = open(name, O_WRONLY | O_APPEND | O_CLOEXEC);
		return file->fd < 0 ? cannot_write(file) : 0;
	}
	file->fd = open(path_folder(file->path), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (file->fd < 0 && (file->fd = open_beside(file, beside)) >= 0)
		unlink(beside);
	return file->fd < 0 ? cannot_write(file) : 0;
}

/* Those of the file that it replaces, or else `mode` as for any new file. */
static void set_permissions(int fd, const char *path, mode_t mode)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(path, &old) < 0)
		old.st_mode = mode & ~mask;
	else if (fchown(fd, old.st_uid, old.st_gid) < 0 && fchown(fd, (uid_t)-1, old.st_gid) < 0)
		old.st_mode &= ~(mode_t)S_IRWXG | old.st_mode << 3; /* our group gains nothing */
	fchmod(fd, old.st_mode & 0777);
}

/* Gives the bytes a name beside their place: by a link or, where there is none, by a copy. */
static int name_beside(const struct replacement *file, char name[PATH_MAX])
{
	off_t offset = 0;
	ssize_t copied;
	int fd;

	snprintf(name, PATH_MAX, "%s/.hotlines-%d", path_folder(file->path), getpid());
	if (linkat(AT_FDCWD, intern_printf("/proc/self/fd/%d", file->fd), AT_FDCWD, name,
		   AT_SYMLINK_FOLLOW) == 0)
		return 0;
	if ((fd = open_beside(file, name)) < 0)
		return -1;
	while ((copied = sendfile(fd, file->fd, &offset, COPY_BYTES)) > 0)
		continue;
	if (close(fd) == 0 && copied == 0)
		return 0;
	unlink(name);
	return -1;
}

static int put_in_place(const struct replacement *file, mode_t mode, const char *previous)
{
	char name[PATH_MAX];
	int fd, rc = 0;

	if (name_beside(file, name) < 0)
		return cannot_write(file);
	if ((fd = open(name, O_RDONLY | O_CLOEXEC)) >= 0) {
		set_permissions(fd, file->path, mode);
		dup3(fd, file->fd, O_CLOEXEC);
		close(fd);
	}
	if (previous)
		rename(file->path, previous);
	if (fd < 0 || rename(name, file->path) < 0) {
		rc = cannot_write(file);
		unlink(name);
	}
	return rc;
}

int replacement_keep(const struct replacement *file, mode_t mode, const char *previous)
{
	sigset_t all, before;
	int rc;

	if (!file->path)
		return 0;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	rc = put_in_place(file, mode, previous);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return rc;
}
