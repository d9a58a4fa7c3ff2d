#include "common/cost/origin.h"

#include <fnmatch.h>

#include "common/io/path.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static bool any(bool (*test)(struct str, const char *), struct str text, const char *const *list)
{
	for (; *list; list++)
		if (test(text, *list))
			return true;
	return false;
}

/* `folder` is "/NAME/", which may also start a relative path. */
static bool has_folder(struct str path, const char *folder)
{
	return str_starts(path, folder + 1) || str_has(path, folder);
}

/* The text must end in a NUL. */
static bool matches(struct str text, const char *pattern)
{
	return fnmatch(pattern, text.at, 0) == 0;
}

static bool is_in_package_store(struct str path)
{
	return any(has_folder, path,
		   LIST("/node_modules/", "/site-packages/", "/dist-packages/", "/nix/store/",
			"/.conan/data/", "/.conan2/p/", "/vcpkg_installed/", "/vcpkg/installed/",
			"/vcpkg/buildtrees/", "/vcpkg/packages/", "/opt/conda/", "/.conda/",
			"/conda/envs/", "/miniconda/", "/miniconda3/", "/anaconda3/",
			"/miniforge3/", "/mambaforge/", "/micromamba/envs/", "/.pixi/envs/",
			"/.rustup/toolchains/")) ||
	       (has_folder(path, "/_deps/") &&
		any(matches, path, LIST("*_deps/*-src/*", "*_deps/*-build/*")));
}

bool file_is_in_package_store(const char *file)
{
	return is_in_package_store(str_of(file));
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
	       any(str_starts, path,
		   LIST("/lib/", "/lib32/", "/lib64/", "/usr/lib/", "/usr/lib32/", "/usr/lib64/",
			"/system/lib", "/apex/", "[kernel", "[vdso", "[builtin]", "node:")) ||
	       (!dso_is_executable(dso) && is_in_package_store(path));
}

bool dso_is_packaged(const struct dso *dso)
{
	struct str path = str_of(dso->path);

	return is_in_package_store(path) || any(str_starts, path,
						LIST("/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/",
						     "/usr/libexec/", "/snap/", "/system/bin/"));
}

bool dso_is_builtin(const struct dso *dso)
{
	return dso->addresses == ADDRESS_SCRIPT && text_is(dso->path, "[builtin]");
}

bool dso_is_runtime(const struct dso *dso)
{
	return dso->addresses != ADDRESS_SCRIPT &&
	       any(matches, str_of(path_file_name(dso->path)),
		   LIST("node", "nodejs", "deno", "bun", "java", "libjvm.so", "python",
			"python[23]", "python[23].[0-9]*", "libpython[23]*", "ruby", "perl",
			"php"));
}

/* The text starts with a top folder of Go's standard library, and then one of `ends`. */
static bool starts_with_go_package(struct str text, const char *ends)
{
	size_t len = strcspn(text.at, ends);

	return len < text.len &&
	       any(str_is, str_first(text, len),
		   LIST("archive", "bufio", "bytes", "cmp", "compress", "container", "context",
			"crypto", "database", "debug", "embed", "encoding", "errors", "expvar",
			"flag", "fmt", "go", "hash", "html", "image", "index", "internal", "io",
			"iter", "log", "maps", "math", "mime", "net", "os", "path", "plugin",
			"reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings",
			"sync", "syscall", "testing", "text", "time", "unicode", "unique", "vendor",
			"weak"));
}

/* With -trimpath, a path starts with the package's, and another module's has its version. */
static bool is_go_dependency(struct str file)
{
	return (str_ends(file, ".go") && starts_with_go_package(file, "/")) ||
	       any(matches, file,
		   LIST("*@v[0-9]*.[0-9]*/*", "*/vendor/*.*/*", "vendor/*.*/*", "runtime/*.s",
			"internal/*.s", "crypto/*.s", "math/*.s", "hash/*.s", "sync/*.s",
			"syscall/*.s", "reflect/*.s", "*_cgo_gotypes.go"));
}

/* Cargo ends the name of each registry and checkout with a hash, wherever CARGO_HOME is. */
#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define CARGO_HASH "-" HEX4 HEX4 HEX4 HEX4

static bool is_rust_dependency(struct str file)
{
	return any(str_starts, file, LIST("library/core/", "library/alloc/", "library/std/")) ||
	       any(matches, file, LIST("*/vendor/*/src/*", "vendor/*/src/*"));
}

static bool is_in_cargo_home(struct str file)
{
	return (str_has(file, "/registry/src/") && matches(file, "*/src/*" CARGO_HASH "/*")) ||
	       (str_has(file, "/git/checkouts/") && matches(file, "*/checkouts/*" CARGO_HASH "/*"));
}

/* As a program that is linked statically names them. */
static bool is_libc_source(struct str file)
{
	return any(str_starts, file,
		   LIST("csu/", "nptl/", "libio/", "stdio-common/", "malloc/malloc.c",
			"malloc/arena.c", "stdlib/msort.c", "stdlib/qsort.c",
			"/usr/src/debug/glibc")) ||
	       any(has_folder, file,
		   LIST("/sysdeps/unix/", "/sysdeps/nptl/", "/sysdeps/x86/", "/sysdeps/x86_64/",
			"/sysdeps/aarch64/", "/sysdeps/ieee754/"));
}

/* Unless asked for full names, py-spy gives a path from the top of its package. */
static bool is_python_standard(struct str file)
{
	struct str rest = file, top = str_cut(&rest, '/');

	str_chop(&top, ".py");
	return any(matches, file, LIST("*/lib/python[23].*/*", "*/lib64/python[23].*/*")) ||
	       any(str_is, top,
		   LIST("abc", "argparse", "ast", "asyncio", "base64", "bisect", "bz2", "calendar",
			"codecs", "collections", "concurrent", "configparser", "contextlib", "copy",
			"copyreg", "csv", "ctypes", "dataclasses", "datetime", "decimal", "difflib",
			"dis", "email", "encodings", "enum", "fnmatch", "fractions", "functools",
			"genericpath", "gettext", "glob", "gzip", "hashlib", "heapq", "hmac",
			"html", "http", "importlib", "inspect", "io", "ipaddress", "json",
			"linecache", "locale", "logging", "lzma", "mimetypes", "multiprocessing",
			"numbers", "operator", "os", "pathlib", "pickle", "pkgutil", "platform",
			"posixpath", "pprint", "queue", "random", "re", "reprlib", "runpy",
			"secrets", "selectors", "shlex", "shutil", "signal", "site", "socket",
			"socketserver", "sqlite3", "sre_compile", "sre_parse", "ssl", "statistics",
			"string", "subprocess", "sysconfig", "tarfile", "tempfile", "textwrap",
			"threading", "timeit", "tkinter", "tokenize", "tomllib", "traceback",
			"types", "typing", "unittest", "urllib", "uuid", "warnings", "weakref",
			"xml", "xmlrpc", "zipfile", "zipimport", "zoneinfo", "_collections_abc",
			"_pydatetime", "_pydecimal", "_strptime", "_weakrefset"));
}

static bool is_language_library(struct str file)
{
	return any(str_starts, file, LIST("<frozen ", "<string>", "<internal:")) ||
	       (str_ends(file, ".py") && is_python_standard(file)) ||
	       (str_ends(file, ".rb") && any(has_folder, file, LIST("/lib/ruby/", "/gems/"))) ||
	       (str_ends(file, ".java") &&
		any(str_starts, file, LIST("java/", "javax/", "jdk/", "sun/", "com/sun/")));
}

bool file_is_system(const char *file)
{
	struct str path = str_of(file);

	return any(str_starts, path,
		   LIST("/usr/lib/", "/usr/lib64/", "/usr/local/include/", "/usr/local/go/",
			"/usr/local/src/conda/", "/usr/share/", "/rustc/", "/rust/deps/",
			"/cargo/registry/", "node:", "<autogenerated>")) ||
	       any(str_has, path,
		   LIST("/usr/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/",
			"/lib/rustlib/", "/.cargo/registry/", "/libstdc++-v3/", "/libgcc/")) ||
	       str_ends(path, "/<autogenerated>") || is_in_package_store(path) ||
	       is_in_cargo_home(path) || is_libc_source(path) || is_language_library(path) ||
	       (str_has(path, "/pkg/mod/") && str_has(path, "@v")) ||
	       (str_ends(path, ".rs") && is_rust_dependency(path)) ||
	       (any(str_ends, path, LIST(".go", ".s")) && is_go_dependency(path));
}

/* sort.Sort is in GOROOT/src/sort. A user's package has a longer name, wherever its folder is. */
const char *go_root_of(const struct func *func)
{
	struct str file = str_of(text_or(func->file, "")), name = str_of(func->name);
	const char *folder;

	if (!any(str_ends, file, LIST(".go", ".s")) || !name_is_go_standard(func->name))
		return NULL;
	name = str_cut(&name, '.');
	folder = path_folder(func->file);
	if (!str_ends(str_of(folder), intern_printf("/src/%.*s", STR_SHOWN(name))))
		return NULL;
	return intern_printf("%.*s", (int)(strlen(folder) - name.len), folder);
}

bool name_is_go_standard(const char *name)
{
	return starts_with_go_package(str_of(name), "./") && !str_starts(str_of(name), "go.uber.");
}

bool name_is_inside_libc(const char *name)
{
	return any(str_starts, str_of(name),
		   LIST("__libc_", "libc_start_", "_int_", "_IO_", "_dl_"));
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

	/* Two underscores are reserved, but gfortran puts them before a module's procedures. */
	return str_ends(str_of(name), "@plt") || name_is_inside_libc(name) ||
	       (str_starts(head, "__") && !str_has(head, "_MOD_")) ||
	       any(str_starts, head,
		   LIST("std::", "core::", "alloc::", "hashbrown::", "operator new",
			"operator delete", "_Unwind_", "_gfortran_", "msort_with_tmp")) ||
	       any(str_is, head,
		   LIST("_start", "_start_c", "_init", "_fini", "_exit", "frame_dummy",
			"register_tm_clones", "deregister_tm_clones", "start_thread", "clone",
			"clone3", "malloc", "calloc", "realloc", "free", "cfree", "sysmalloc",
			"malloc_consolidate", "memcpy", "memmove", "memset", "memcmp", "memchr",
			"strlen", "strcmp", "strchr", "strcpy", "qsort", "qsort_r", "printf",
			"fprintf", "snprintf", "vfprintf", "printf_core"));
}

bool name_is_jit_library(const char *name)
{
	return any(str_has, str_of(name), LIST(" node:", "/node_modules/", "/site-packages/")) ||
	       any(str_starts, str_of(name),
		   LIST("Builtin:", "BytecodeHandler:", "Handler:", "Stub:", "Interpreter",
			"Ljava/", "Ljdk/", "Lsun/", "java/", "jdk/", "sun/"));
}
