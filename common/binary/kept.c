#include "common/binary/kept.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/binary/finder.h"
#include "common/io/path.h"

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

int kept_store(struct kept_key key, const struct binary *binary, const char *name)
{
	const char *build =
		text_or(binary->build_id, intern_printf("%" PRIu64 ".%jd", key.inode,
							(intmax_t)binary->info.st_ctime));
	const char *target = path_join(build, name), *store = store_folder();

	if (!store) {
		errno = ENOENT;
		return -1;
	}
	/* A folder that cannot be made shows when the copy is written. */
	mkdir(finder_cache(), 0755);
	mkdir(store, 0700);
	mkdir(path_join(store, build), 0700);
	if (write_copy(binary, path_join(store, target)) < 0)
		return -1;
	unlink(link_of(key));
	return symlink(target, link_of(key));
}

const char *kept_find(struct kept_key key)
{
	return store_folder() ? path_real(link_of(key)) : NULL;
}
