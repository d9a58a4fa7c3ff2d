#include "common/cost/origin.h"

#include <ctype.h>
#include <fnmatch.h>

#include "common/cost/runtimes.h"
#include "common/io/path.h"

/* The text must end in a NUL. fnmatch is slow, so the pattern's first letters are tried first. */
static bool matches(struct str text, const char *pattern)
{
	const char *letters = pattern + (*pattern == '*');

	return memmem(text.at, text.len, letters, strcspn(letters, "*?[")) &&
	       fnmatch(pattern, text.at, 0) == 0;
}

/* As the table's patterns expect it. */
static struct str anchored(const char *file)
{
	return str_of(path_as_argument(file));
}

/* Loops over the ecosystems that a file may belong to. */
#define ecosystem_each(row, path)                                                                  \
	for (const struct ecosystem *row = ecosystems; row < ecosystems + ecosystem_count; row++)  \
		if (!row->endings || str_any(str_ends, path, row->endings))

bool file_is_in_package_store(const char *file)
{
	struct str path = anchored(file);

	ecosystem_each(row, path)
		if (str_any(matches, path, row->fetched))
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
	struct str path = str_of(dso->path);

	return dso->addresses == ADDRESS_MODULE ||
	       str_any(str_starts, path,
		       LIST("/lib/", "/lib32/", "/lib64/", "/usr/lib/", "/usr/lib32/",
			    "/usr/lib64/", "/system/lib", "/apex/", "[kernel", "[vdso", "[builtin]",
			    "node:")) ||
	       (!dso_is_executable(dso) && file_is_in_package_store(dso->path));
}

bool dso_is_packaged(const struct dso *dso)
{
	struct str path = str_of(dso->path);

	return file_is_in_package_store(dso->path) ||
	       str_any(str_starts, path,
		       LIST("/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/libexec/", "/snap/",
			    "/system/bin/"));
}

bool dso_is_builtin(const struct dso *dso)
{
	return dso->addresses == ADDRESS_SCRIPT && text_is(dso->path, "[builtin]");
}

bool dso_is_runtime(const struct dso *dso)
{
	return dso->addresses != ADDRESS_SCRIPT &&
	       (runtime_of_program(dso->path) ||
		str_any(matches, str_of(path_file_name(dso->path)),
			LIST("deno", "bun", "ruby", "perl", "php")));
}

/* A module is a folder, or for Python also one file. */
static bool starts_with_module(struct str file, text_list modules)
{
	struct str top = str_cut(&file, '/');

	str_chop(&top, ".py");
	return str_any(str_is, top, modules);
}

bool file_is_system(const char *file)
{
	struct str path = anchored(file);

	ecosystem_each(row, path)
		if (str_any(matches, path, row->installed) ||
		    str_any(matches, path, row->fetched) ||
		    starts_with_module(str_of(file), row->modules))
			return true;
	return false;
}

enum vendoring folder_vendoring(struct str name, const char *file)
{
	enum vendoring found = VENDORING_NO;

	ecosystem_each(row, str_of(file)) {
		bool is_listed = str_any(str_is, name, row->vendored);

		if (row->endings && row->vendored)
			return is_listed ? VENDORING_YES : VENDORING_NO;
		if (is_listed)
			found = VENDORING_YES;
		else if (str_any(str_is, name, row->maybe_vendored))
			found = VENDORING_MAYBE;
	}
	return found;
}

/* sort.Sort is in GOROOT/src/sort. A user's package has a longer name, wherever its folder is. */
static const char *go_root_of(const struct func *func)
{
	struct str name = str_of(func->name), folder;

	if (!name_is_go_standard(func->name))
		return NULL;
	name = str_cut(&name, '.');
	folder = str_of(path_folder(func->file));
	return str_chop(&folder, intern_printf("/src/%.*s", STR_SHOWN(name))) && folder.len
		       ? intern(folder)
		       : NULL;
}

const char *toolchain_tree_of(const struct func *func)
{
	struct str file = str_of(text_or(func->file, ""));

	if (str_any(str_ends, file, LIST(".go", ".s")))
		return go_root_of(func);
	ecosystem_each(row, file)
		for (text_list folder = row->landmark_folders; folder && *folder; folder++) {
			size_t at = str_find(file, *folder);

			if (at && at != NOT_FOUND &&
			    str_any(matches, str_of(func->name), row->landmark_names))
				return intern(str_first(file, at));
		}
	return NULL;
}

bool func_is_main(const struct func *func)
{
	if (!func->file)
		return false;
	ecosystem_each(row, str_of(func->file))
		if (str_any(matches, str_of(func->name), row->mains))
			return !str_any(matches, anchored(func->file), row->harnesses) &&
			       !file_is_system(func->file);
	return false;
}

bool binder_rules_out(const struct func *binder, const struct func *func)
{
	struct str unit;

	if (binder->dso != func->dso || !text_is(binder->name, "main"))
		return false;
	unit = str_of(path_base(binder->file));
	return (str_skip(&unit, "b~") || str_skip(&unit, "b__")) && str_ends(unit, ".adb") &&
	       !str_is(unit, path_base(func->file));
}

bool file_is_misplaced(const char *file, const struct func *func)
{
	struct str module = str_of(file);

	if (!str_chop(&module, ".ml"))
		return false;
	module = str_from(module, (size_t)(path_base(file) - file));
	return str_any(str_is, module, ocaml_modules) &&
	       !strstr(func->name, intern_printf("%c%.*s", toupper(module.at[0]),
						 STR_SHOWN(str_from(module, 1))));
}

bool name_is_go_standard(const char *name)
{
	size_t len = strcspn(name, "./");

	return name[len] && str_any(str_is, (struct str){ name, len }, go_packages) &&
	       !str_starts(str_of(name), "go.uber.");
}

static bool name_is_inside_libc(const char *name)
{
	return str_any(str_starts, str_of(name),
		       LIST("__libc_", "libc_start_", "_int_", "_IO_", "_dl_"));
}

bool name_is_inside_runtime(const char *name)
{
	struct str text = str_of(name);

	if (str_ends(text, "@plt"))
		return false;
	for (size_t i = 0; i < ecosystem_count; i++)
		if (str_any(str_starts, text, ecosystems[i].runtime))
			return true;
	return name_is_inside_libc(name);
}

/* The name without what precedes it (a return type, Rust's "<") or follows it (arguments). */
static struct str qualified_name(const char *name)
{
	const char *start = name + strspn(name, "<&");
	struct str head = { start, strcspn(start, "<(") };
	size_t space = str_has(head, "operator") ? NOT_FOUND : str_find_last(head, " ");

	return start != name || space == NOT_FOUND ? head : str_from(head, space + 1);
}

bool name_is_toolchains(const char *name)
{
	struct str head = qualified_name(name);

	for (size_t i = 0; i < ecosystem_count; i++)
		if (str_any(str_starts, head, ecosystems[i].routines))
			return true;
	/* Two underscores are reserved, but gfortran puts them before a module's procedures. */
	return str_ends(str_of(name), "@plt") || name_is_inside_libc(name) ||
	       (str_starts(head, "__") && !str_has(head, "_MOD_")) ||
	       str_any(str_is, head,
		       LIST("_start", "_start_c", "_init", "_fini", "_exit", "frame_dummy",
			    "register_tm_clones", "deregister_tm_clones", "start_thread", "clone",
			    "clone3", "malloc", "calloc", "realloc", "free", "cfree", "sysmalloc",
			    "malloc_consolidate", "memcpy", "memmove", "memset", "memcmp", "memchr",
			    "strlen", "strcmp", "strchr", "strcpy", "qsort", "qsort_r", "printf",
			    "fprintf", "snprintf", "vfprintf", "printf_core"));
}

bool name_is_jit_library(const char *name)
{
	return str_any(str_has, str_of(name),
		       LIST(" node:", "/node_modules/", "/site-packages/", "/dist-packages/",
			    "/lib/python3.", ":<frozen ")) ||
	       str_any(str_starts, str_of(name),
		       LIST("Builtin:", "BytecodeHandler:", "Handler:", "Stub:", "Interpreter",
			    "Ljava/", "Ljdk/", "Lsun/", "java/", "jdk/", "sun/"));
}
