/* A file is named by the MD5 of its key. It starts with a CRC of the key and of what follows. */
#include "common/io/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <md5.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/cursor.h"
#include "common/base/group.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

enum { FILE_MAX_BYTES = 32 << 20, ALL_MAX_BYTES = 256 << 20, FILES_MAX = 1000 };
enum { NAME_DIGITS = MD5_DIGEST_STRING_LENGTH - 1 };

struct stored {
	const char *name;
	uint64_t bytes, used;
};

const char *cache_stamp(const struct stat *info)
{
	return intern_printf("%ju:%jd:%jd.%ld:%jd.%ld", (uintmax_t)info->st_ino,
			     (intmax_t)info->st_size, (intmax_t)info->st_mtim.tv_sec,
			     info->st_mtim.tv_nsec, (intmax_t)info->st_ctim.tv_sec,
			     info->st_ctim.tv_nsec);
}

const char *cache_stamp_at(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 ? cache_stamp(&info) : "absent";
}

/* Under sudo, HOME may be a user's, who could not use or remove a folder that root made there. */
static void make_folder(const char *path)
{
	struct stat parent;

	if (stat(path_folder(path), &parent) == 0 && (parent.st_uid == geteuid() || !parent.st_uid))
		mkdir(path, 0700);
}

/* NULL unless the folder is there, and is this user's alone. */
static const char *find_folder(bool makes_it)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME"), *folder;
	struct stat info;

	if (!base || base[0] != '/')
		base = home && home[0] == '/' ? path_join(home, ".cache") : NULL;
	if (!base)
		return NULL;
	folder = path_join(base, "hotlines");
	if (makes_it) {
		make_folder(path_normalize(str_of(base)));
		make_folder(folder);
	}
	return stat(folder, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
			       !(info.st_mode & (S_IWGRP | S_IWOTH))
		       ? folder
		       : NULL;
}

static const char *path_of(const char *folder, const char *key)
{
	char name[MD5_DIGEST_STRING_LENGTH];

	return path_join(folder, MD5Data((const uint8_t *)key, strlen(key), name));
}

static uint32_t checksum(const char *key, struct str bytes)
{
	return (uint32_t)crc32_z(crc32_z(0, (const Bytef *)key, strlen(key)),
				 (const Bytef *)bytes.at, bytes.len);
}

struct str cache_load(const char *key, struct buf *room)
{
	const char *folder = find_folder(false), *path = folder ? path_of(folder, key) : NULL;
	struct cursor file;
	uint32_t sum;

	if (!path || read_regular(path, FILE_MAX_BYTES, room) < 0)
		return str_of("");
	file = cursor_over(buf_view(room));
	sum = cursor_u32(&file);
	if (sum != checksum(key, file.left))
		return str_of("");
	utimensat(AT_FDCWD, path, NULL, 0); /* its age counts from its last use */
	return file.left;
}

/* A run that was killed may have left a partial file, whose name starts in the same way. */
static bool is_our_name(const char *name)
{
	return strspn(name, "0123456789abcdef") == NAME_DIGITS &&
	       (!name[NAME_DIGITS] || str_starts(str_of(name + NAME_DIGITS), ".partial-"));
}

static void drop_oldest(const char *folder)
{
	VEC(struct stored) files = { 0 };
	DIR *listing = opendir(folder);
	uint64_t bytes = 0;
	struct stat info;

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (is_our_name(entry->d_name) &&
		    fstatat(dirfd(listing), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0)
			vec_add(&files,
				(struct stored){ intern_text(entry->d_name), (uint64_t)info.st_size,
						 (uint64_t)info.st_mtime });
	vec_rank(file, &files, MOST(file->used));
	vec_each(file, &files)
		if ((bytes += file->bytes) > ALL_MAX_BYTES || file - files.at >= FILES_MAX)
			unlinkat(dirfd(listing), file->name, 0);
	closedir(listing);
	vec_release(&files);
}

/* Writing past `ulimit -f` would kill the process. */
static bool fits(size_t bytes)
{
	struct rlimit limit;

	return bytes <= FILE_MAX_BYTES && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
	       bytes <= limit.rlim_cur;
}

static void write_whole(const char *path, uint32_t sum, struct str bytes)
{
	const struct iovec parts[] = { { &sum, sizeof(sum) }, { (void *)bytes.at, bytes.len } };
	struct buf partial = { 0 };
	bool written;
	int fd;

	buf_printf(&partial, "%s.partial-XXXXXX", path);
	if ((fd = mkostemp((char *)buf_cstr(&partial), O_CLOEXEC)) >= 0) {
		written = writev(fd, parts, COUNT_OF(parts)) == (ssize_t)(sizeof(sum) + bytes.len);
		if (close(fd) < 0 || !written || rename(partial.at, path) < 0)
			unlink(partial.at);
	}
	buf_release(&partial);
}

void cache_store(const char *key, struct str bytes)
{
	const char *folder = find_folder(true);

	if (!folder)
		return;
	/* What has outgrown a file starts afresh, with the next run's needs. */
	if (fits(sizeof(uint32_t) + bytes.len))
		write_whole(path_of(folder, key), checksum(key, bytes), bytes);
	else
		unlink(path_of(folder, key));
	drop_oldest(folder);
}
