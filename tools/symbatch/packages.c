#include "packages.h"

#include <glob.h>

#include "common/base/intern.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

#define DPKG_LISTS "/var/lib/dpkg/info/"
#define DPKG_STATUS "/var/lib/dpkg/status"
enum { FILE_MAX_BYTES = 64 << 20, STEM_LENGTH = 4 };

/* /lib and /usr/lib are one folder, and packages list either. */
static bool lists_file(const char *list, const char *path)
{
	struct str below = str_of(path);
	struct buf text = { 0 };
	bool listed;

	str_skip(&below, "/usr");
	listed = read_regular(list, FILE_MAX_BYTES, &text) == 0 &&
		 (strstr(buf_cstr(&text), intern_printf("\n%s\n", below.at)) ||
		  strstr(buf_cstr(&text), intern_printf("\n/usr%s\n", below.at)));
	buf_release(&text);
	return listed;
}

/* Among the packages whose names match, the one that holds the file; or NULL. */
static const char *find_holder(const char *names, const char *path)
{
	const char *holder = NULL;
	glob_t lists = { 0 };

	glob(intern_printf(DPKG_LISTS "%s.list", names), 0, NULL, &lists);
	for (size_t i = 0; i < lists.gl_pathc && !holder; i++) {
		struct str name = str_of(path_base(lists.gl_pathv[i]));

		if (lists_file(lists.gl_pathv[i], path) && str_chop(&name, ".list"))
			holder = intern_printf("%.*s", STR_SHOWN(name));
	}
	globfree(&lists);
	return holder;
}

/* Reading every list is slow, so packages whose names start like the file's are tried first. */
static const char *package_of(const char *path)
{
	struct str stem = str_first(str_of(path_base(path)), STEM_LENGTH);
	const char *holder = find_holder(intern_printf("%.*s*", STR_SHOWN(stem)), path);

	return holder ? holder : find_holder("*", path);
}

/* The status file has a paragraph for each package, and also keeps those of removed ones. */
static const char *installed_version(struct str package)
{
	const char *version = NULL;
	struct buf text = { 0 };
	bool is_named = false, is_installed = false;

	if (read_regular(DPKG_STATUS, FILE_MAX_BYTES, &text) < 0)
		text.len = 0;
	for (struct str rest = buf_view(&text); rest.len && !version;) {
		struct str line = str_cut(&rest, '\n');

		if (str_skip(&line, "Package: "))
			is_named = str_equal(line, package);
		else if (is_named && str_starts(line, "Status: "))
			is_installed = str_ends(line, " installed");
		else if (is_named && is_installed && str_skip(&line, "Version: "))
			version = intern(line);
	}
	buf_release(&text);
	return version;
}

const char *debug_package_of(const char *path)
{
	struct str holder = text_bytes(package_of(path)), name = str_cut(&holder, ':');
	const char *version = name.len ? installed_version(name) : NULL;

	return version ? intern_printf("%.*s-%s=%s", STR_SHOWN(name),
				       str_is(name, "libc6") ? "dbg" : "dbgsym", version)
		       : NULL;
}
