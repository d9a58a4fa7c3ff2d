#include "common/report/packages.h"

#include <glob.h>

#include "common/base/table.h"
#include "common/binary/binary.h"
#include "common/cost/origin.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/crew.h"
#include "common/proc/program.h"

#define DPKG_LISTS "/var/lib/dpkg/info/"
enum { TIMEOUT_MS = 2000, LIST_MAX_BYTES = 64 << 20, STEM_LENGTH = 4 };

/* A saved stream may come from another machine, or from before an upgrade. */
static bool is_installed_here(const struct bin *bin)
{
	struct binary *binary = bin->binary ? binary_open(bin->binary) : NULL;
	bool same = binary && build_id_equal(binary->build_id, bin->build_id);

	binary_close(binary);
	return same;
}

/* /lib and /usr/lib are one folder, and packages list either. */
static bool lists_file(const char *list, const char *path)
{
	struct str below = str_of(path);
	struct buf text = { 0 };
	bool listed;

	str_skip(&below, "/usr");
	listed = read_regular(list, LIST_MAX_BYTES, &text) == 0 &&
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

/* dpkg -S would index every installed file first. A package is most often named like its library.
 */
static const char *package_of(const char *path)
{
	struct str stem = str_first(str_of(path_base(path)), STEM_LENGTH);
	const char *holder = find_holder(intern_printf("%.*s*", STR_SHOWN(stem)), path);

	return holder ? holder : find_holder("*", path);
}

static const char *ask_dpkg(const char *path)
{
	const char *program = program_find("dpkg-query"), *answer = NULL;
	const char *package = program ? package_of(path) : NULL;
	struct strings argv = { 0 };
	struct buf output = { 0 };

	if (!package)
		return NULL;
	vec_add(&argv, program);
	vec_add(&argv, "--show");
	vec_add(&argv, str_starts(str_of(package), "libc6:")
			       ? "--showformat=${Package}-dbg=${Version}\n"
			       : "--showformat=${Package}-dbgsym=${Version}\n");
	vec_add(&argv, package);
	if (!helper_run(&argv, str_of(""), TIMEOUT_MS, &output)) {
		struct str lines = str_of(buf_cstr(&output)), first = str_cut(&lines, '\n');

		answer = first.len ? intern_printf("%.*s", STR_SHOWN(first)) : NULL;
	}
	vec_release(&argv);
	buf_release(&output);
	return answer;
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
