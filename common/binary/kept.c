#include "common/binary/kept.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/binary/finder.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

/* A larger file is linked if it can be, though then an overwrite in place takes both. */
enum { COPIED_BYTES_MAX = 64 << 20 };

/* It holds a folder for each file, and a link to that file for each mapping. */
static const char *store_folder(void)
{
	return finder_cache() ? path_join(finder_cache(), "hotlines") : NULL;
}

static const char *link_of(struct kept_key key)
{
	return intern_printf("%s/%" PRIu64 "-%" PRIx64 "-%" PRIu64, store_folder(), key.pid,
			     key.start, key.inode);
}

static int write_copy(const struct binary *binary, const char *path)
{
	const char *partial = intern_printf("%s.%d", path, getpid());
	size_t size = 0;
	const char *bytes = elf_rawfile(binary->elf, &size);
	FILE *file = fopen(partial, "we");
	bool written;

	if (!file)
		return -1;
	written = fwrite(bytes, 1, size, file) == size;
	if (fclose(file) == 0 && written && rename(partial, path) == 0)
		return 0;
	unlink(partial);
	return -1;
}

/* Puts the binary at BUILD/NAME in the store. Returns 0, or -1 with errno set. */
static int store(const struct binary *binary, const char *build, const char *name)
{
	const char *folder = store_folder(), *path;

	if (!folder) {
		errno = ENOENT;
		return -1;
	}
	/* A folder that cannot be made shows when the copy is written. */
	mkdir(finder_cache(), 0755);
	mkdir(folder, 0700);
	mkdir(path_join(folder, build), 0700);
	path = path_join(path_join(folder, build), name);
	if (binary->info.st_size > COPIED_BYTES_MAX && path_leads_to(binary->path, &binary->info) &&
	    linkat(AT_FDCWD, binary->path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
		return 0;
	return write_copy(binary, path);
}

static bool is_kept(const char *build_id)
{
	struct binary *kept = binary_open(finder_cached(build_id, "/elf"));
	bool found = kept && build_id_equal(kept->build_id, build_id);

	binary_close(kept);
	return found;
}

/* As perf does, it links .build-id/AB/CDEF to a folder that has the file as "elf". */
void kept_store_build(const struct binary *binary)
{
	const char *link = finder_cached(binary->build_id, "");

	if (!link || is_kept(binary->build_id) || store(binary, binary->build_id, "elf") < 0)
		return;
	mkdir(path_folder(path_folder(link)), 0755);
	mkdir(path_folder(link), 0755);
	unlink(link);
	if (symlink(path_join("../../hotlines", binary->build_id), link) < 0)
		return;
}

void kept_store_replaced(const struct mapped *mapped, const struct binary *binary)
{
	const struct kept_key key = { mapped->pid, mapped->start, mapped->inode };
	const char *name = path_base(mapped_plain_path(mapped)),
		   *build = text_or(binary->build_id,
				    intern_printf("%" PRIu64 ".%jd", key.inode,
						  (intmax_t)binary->info.st_ctime));

	if (mapped_is_in_place(mapped, &binary->info))
		return;
	if (store_folder())
		unlink(link_of(key));
	if (store(binary, build, name) < 0 || symlink(path_join(build, name), link_of(key)) < 0)
		msg_warn("%s: cannot keep the build that ran: %s; set PERF_BUILDID_DIR to a "
			 "folder that you can write",
			 mapped_plain_path(mapped), strerror(errno));
}

const char *kept_find(struct kept_key key)
{
	return store_folder() ? path_real(link_of(key)) : NULL;
}

bool kept_has_place(void)
{
	return finder_cache() != NULL;
}
