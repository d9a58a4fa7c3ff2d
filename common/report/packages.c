#include "common/report/packages.h"

#include "common/base/table.h"
#include "common/binary/binary.h"
#include "common/cost/origin.h"
#include "common/io/path.h"
#include "common/proc/pool.h"
#include "common/proc/program.h"

enum { TIMEOUT_MS = 2000, STEM_MAX = 6 };

/* A saved stream may come from another machine, or from before an upgrade. */
static bool is_installed_here(const struct bin *bin)
{
	struct binary *binary = bin->binary ? binary_open(bin->binary) : NULL;
	bool same = binary && build_id_equal(binary->build_id, bin->build_id);

	binary_close(binary);
	return same;
}

/* /lib and /usr/lib are one folder, and packages list either. */
static struct str without_usr(struct str path)
{
	str_skip(&path, "/usr");
	return path;
}

/* The listing has a line "NAME VERSION" for each package, and then its files, indented. */
static const char *find_holder(struct str listing, const char *path)
{
	struct str version = { 0 }, name = { 0 };

	while (listing.len) {
		struct str line = str_cut(&listing, '\n');

		if (!str_skip(&line, " ")) {
			version = line;
			name = str_cut(&version, ' ');
		} else if (name.len && str_equal(without_usr(line), without_usr(str_of(path)))) {
			return intern_printf("%.*s-%s=%.*s", STR_SHOWN(name),
					     str_is(name, "libc6") ? "dbg" : "dbgsym",
					     STR_SHOWN(version));
		}
	}
	return NULL;
}

/* dpkg -S reads every package's list of files; those named like the file take a fraction of that.
 */
static const char *ask_dpkg(const char *path)
{
	const char *program = program_find("dpkg-query"), *package = NULL;
	struct str stem = str_of(path_base(path));
	struct strings argv = { 0 };
	struct buf listing = { 0 };

	str_skip(&stem, "lib");
	stem = str_first(stem, MIN(strspn(stem.at, "abcdefghijklmnopqrstuvwxyz"), STEM_MAX));
	if (!program || !stem.len)
		return NULL;
	vec_add(&argv, program);
	vec_add(&argv, "--show");
	vec_add(&argv, "--showformat=${Package} ${Version}\\n${db-fsys:Files}");
	vec_add(&argv, intern_printf("%s%.*s*", stem.len > 2 ? "*" : "lib", STR_SHOWN(stem)));
	if (stem.len <= 2) {
		vec_add(&argv, "libc6");
		vec_add(&argv, "zlib1g");
	}
	/* It fails if any one pattern matches nothing, and still lists the rest. */
	helper_run(&argv, str_of(""), TIMEOUT_MS, &listing);
	package = find_holder(str_of(buf_cstr(&listing)), path);
	vec_release(&argv);
	buf_release(&listing);
	return package;
}

const char *debug_package_of(const struct bin *bin)
{
	static struct numbering asked;
	static struct strings answers;
	uint32_t index = numbering_intern(&asked, pointer_key(bin->dso->path));

	if (index == answers.len)
		vec_add(&answers, (dso_is_system(bin->dso) || dso_is_packaged(bin->dso)) &&
						  is_installed_here(bin)
					  ? ask_dpkg(bin->binary)
					  : NULL);
	return answers.at[index];
}
