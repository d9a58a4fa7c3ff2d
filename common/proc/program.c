#include "common/proc/program.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

static bool is_program(const char *path)
{
	return path_is_file(path) && access(path, X_OK) == 0;
}

static struct str search_path(void)
{
	return str_of(text_or(getenv("PATH"), "/usr/bin:/bin"));
}

const char *program_find(const char *program)
{
	if (strchr(program, '/'))
		return is_program(program) ? intern_text(program) : NULL;
	for (struct str folders = search_path(); folders.len;) {
		struct str folder = str_cut(&folders, ':');
		const char *path = path_join(folder.len ? intern(folder) : ".", program);

		if (is_program(path))
			return path;
	}
	return NULL;
}

const char *program_require(const char *program)
{
	const char *path = program_find(program);

	if (!path && strchr(program, '/') && path_is_file(program))
		msg_print("%s: may not be executed; allow that with chmod +x", program);
	else if (!path)
		msg_print("%s: no such program; check its path", program);
	return path;
}

static void find_newer(const char *folder, const char *program, uint64_t *newest, const char **path)
{
	DIR *listing = opendir(folder);

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		struct str rest = str_of(entry->d_name);
		uint64_t version;

		if (str_skip(&rest, program) && str_skip(&rest, "-") &&
		    str_to_dec(rest, &version) && version > *newest &&
		    is_program(path_join(folder, entry->d_name))) {
			*newest = version;
			*path = path_join(folder, entry->d_name);
		}
	}
	if (listing)
		closedir(listing);
}

const char *program_find_newest(const char *program)
{
	const char *path = NULL;
	uint64_t newest = 0;

	for (struct str folders = search_path(); folders.len;)
		find_newer(intern(str_cut(&folders, ':')), program, &newest, &path);
	return path;
}

const char *program_find_versioned(const char *program)
{
	const char *path = program_find(program);

	return path ? path : program_find_newest(program);
}

const char *program_beside_us(const char *program)
{
	return path_join(path_folder(text_or(path_real("/proc/self/exe"), ".")), program);
}

const char *program_library(const char *name)
{
	const char *path = program_beside_us(path_join("../lib/hotlines", name)),
		   *real = path_real(path);

	if (!real)
		msg_print("%s: %s; install hotlines again", path, strerror(errno));
	return real;
}

void environment_prepend(const char *name, const char *words, char separator)
{
	const char *others = getenv(name);

	setenv(name, others && *others ? intern_printf("%s%c%s", words, separator, others) : words,
	       1);
}

int program_preload(const char *name, const char *folder)
{
	/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
	const char *separators = " :", *real = program_library(name), *path;

	if (!real)
		return -1;
	path = strpbrk(real, separators) ? path_join(folder, name) : real;
	if (path != real && (strpbrk(path, separators) || symlink(real, path) < 0))
		return msg_error(
			"%s: cannot be preloaded, for the space or colon in its path; set TMPDIR "
			"to a folder without one",
			real);
	environment_prepend("LD_PRELOAD", path, ':');
	return 0;
}
