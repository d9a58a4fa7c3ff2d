#include "common/io/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool path_is_file(const char *path)
{
	struct stat info;

	return path && stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool is_same_inode(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool path_leads_to(const char *path, const struct stat *info)
{
	struct stat now;

	return stat(path, &now) == 0 && is_same_inode(&now, info);
}

int open_regular(const char *path, struct stat *info)
{
	/* Look first: merely opening a device can have an effect. */
	if (stat(path, info) < 0)
		return -1;
	errno = EINVAL;
	return S_ISREG(info->st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

int read_regular(const char *path, size_t limit, struct buf *to)
{
	struct stat info;
	int fd = open_regular(path, &info);
	size_t left = fd < 0 ? 0 : (size_t)info.st_size;
	ssize_t got = 0;

	if (fd < 0)
		return -1;
	if ((uint64_t)info.st_size > limit) {
		close(fd);
		errno = EFBIG;
		return -1;
	}
	/* Stop at the stated size: files under /proc state 0, and some never end. */
	for (; left && (got = read(fd, buf_room(to, left), left)) > 0; left -= (size_t)got)
		to->len += (size_t)got;
	close(fd);
	return got < 0 ? -1 : 0;
}

/*
 * Reproducible builds and archives give every file one date, in whole seconds: 1970 in Nix, 1980 in
 * zip files and buildpacks, 1985 in npm, 2000 and 2010 in Bazel, 2006 in crates, 2009 in Android.
 * Yocto's two are later.
 */
bool time_is_known(struct timespec time)
{
	enum { START_OF_2011 = 1293840000, YOCTO_PACKAGES = 1302044400, YOCTO_IMAGES = 1520598896 };

	return time.tv_nsec || (time.tv_sec >= START_OF_2011 && time.tv_sec != YOCTO_PACKAGES &&
				time.tv_sec != YOCTO_IMAGES);
}

bool is_later_by(double seconds, struct timespec later, struct timespec earlier)
{
	double lead = (double)(later.tv_sec - earlier.tv_sec) +
		      (double)(later.tv_nsec - earlier.tv_nsec) / 1e9;

	return time_is_known(earlier) && lead > seconds;
}
