#include "common/cost/own.h"

#include "common/io/path.h"

static bool starts_with_any(const char *path, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (str_starts(str_of(path), *prefixes))
			return true;
	return false;
}

bool dso_is_executable(const struct dso *dso)
{
	struct str base = str_of(path_file_name(dso->path));

	return dso->addresses != ADDRESS_MODULE && !str_starts(base, "[") &&
	       !str_ends(base, ".so") && !str_has(base, ".so.");
}

bool dso_is_system(const struct dso *dso)
{
	static const char *const prefixes[] = {
		"/lib/",       "/lib32/",     "/lib64/", "/usr/lib/", "/usr/lib32/",
		"/usr/lib64/", "/system/lib", "/apex/",  "[kernel",   "[vdso",
		"[builtin]",   "node:",       NULL
	};

	return dso->addresses == ADDRESS_MODULE || starts_with_any(dso->path, prefixes);
}

bool file_is_system(const char *file)
{
	static const char *const prefixes[] = { "/usr/lib/",
						"/usr/lib64/",
						"/usr/local/include/",
						"/usr/local/go/",
						"/usr/share/",
						"/rustc/",
						"/rust/deps/",
						"/cargo/registry/",
						"library/core/",
						"library/alloc/",
						"library/std/",
						"node:",
						NULL };
	static const char *const parts[] = { "/usr/include/",
					     "/include/c++/",
					     "/lib/gcc/",
					     "/lib/clang/",
					     "/lib/rustlib/",
					     "/.cargo/registry/",
					     "/libstdc++-v3/",
					     "/libgcc/",
					     "/pkg/mod/",
					     "node_modules/",
					     NULL };

	for (const char *const *part = parts; *part; part++)
		if (strstr(file, *part))
			return true;
	return starts_with_any(file, prefixes);
}
