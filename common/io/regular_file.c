#include "common/io/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool path_is_file(const char *path)
{
	struct stat info;

	return path && stat(path, &info) == 0 && S_ISREG(info.st_mode);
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

bool is_later_by(double seconds, struct timespec later, struct timespec earlier)
{
	double lead = (double)(later.tv_sec - earlier.tv_sec) +
		      (double)(later.tv_nsec - earlier.tv_nsec) / 1e9;

	return earlier.tv_sec && lead > seconds;
}
