#include "common/cost/ecosystems.h"

#include "common/base/alloc.h"

/* Cargo ends the name of each registry and checkout with a hash, wherever CARGO_HOME is. */
#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define CARGO_HASH "-" HEX4 HEX4 HEX4 HEX4

/* clang-format off */
const char *const go_packages[] = {
	"archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto",
	"database", "debug", "embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash",
	"html", "image", "index", "internal", "io", "iter", "log", "maps", "math", "mime", "net",
	"os", "path", "plugin", "reflect", "regexp", "runtime", "slices", "sort", "strconv",
	"strings", "sync", "syscall", "testing", "text", "time", "unicode", "unique", "vendor",
	"weak", NULL
};

const char *const ocaml_modules[] = {
	"array", "bigarray", "buffer", "bytes", "camlinternalFormat", "camlinternalLazy",
	"camlinternalOO", "char", "complex", "digest", "domain", "filename", "float", "format",
	"fun", "hashtbl", "int", "int32", "int64", "lazy", "lexing", "list", "map", "nativeint",
	"obj", "option", "printf", "queue", "random", "result", "seq", "set", "stack", "stdlib",
	"string", "uchar", NULL
};

static const char *const python_modules[] = {
	"abc", "argparse", "ast", "asyncio", "base64", "bisect", "bz2", "calendar", "codecs",
	"collections", "concurrent", "configparser", "contextlib", "copy", "copyreg", "csv",
	"ctypes", "dataclasses", "datetime", "decimal", "difflib", "dis", "email", "encodings",
	"enum", "fnmatch", "fractions", "functools", "genericpath", "gettext", "glob", "gzip",
	"hashlib", "heapq", "hmac", "html", "http", "importlib", "inspect", "io", "ipaddress",
	"json", "linecache", "locale", "logging", "lzma", "mimetypes", "multiprocessing",
	"numbers", "operator", "os", "pathlib", "pickle", "pkgutil", "platform", "posixpath",
	"pprint", "queue", "random", "re", "reprlib", "runpy", "secrets", "selectors", "shlex",
	"shutil", "signal", "site", "socket", "socketserver", "sqlite3", "sre_compile",
	"sre_parse", "ssl", "statistics", "string", "subprocess", "sysconfig", "tarfile",
	"tempfile", "textwrap", "threading", "timeit", "tkinter", "tokenize", "tomllib",
	"traceback", "types", "typing", "unittest", "urllib", "uuid", "warnings", "weakref", "xml",
	"xmlrpc", "zipfile", "zipimport", "zoneinfo", "_collections_abc", "_pydatetime",
	"_pydecimal", "_strptime", "_weakrefset", NULL
};

const struct ecosystem ecosystems[] = {
	/* The system, and the names that projects in any language give to outside code */
	{ .installed = LIST("/usr/lib/*", "/usr/lib64/*", "/usr/share/*", "/usr/local/include/*",
			    "*/usr/include/*"),
	  .vendored = LIST("third_party", "third-party", "thirdparty", "ThirdParty", "3rdparty",
			   "3rd_party", "3rdParty", "vendor", "vendored", "_vendor", "extern",
			   "externals", "External", "deps") },
	/* Nix, Guix, Spack and Homebrew */
	{ .fetched = LIST("*/nix/store/*", "/gnu/store/*", "*/opt/spack/*", "*/spack-stage/*",
			  "*/Cellar/*", "*/.linuxbrew/*") },
	/* conda */
	{ .installed = LIST("/usr/local/src/conda/*"),
	  .fetched = LIST("*/opt/conda/*", "*/.conda/*", "*/conda/envs/*", "*/miniconda/*",
			  "*/miniconda3/*", "*/anaconda3/*", "*/miniforge3/*", "*/mambaforge/*",
			  "*/micromamba/envs/*", "*/.pixi/envs/*") },
	/* Bazel, which also copies a dependency's headers below bazel-out/.../external */
	{ .vendored = LIST("external") },
	/* Meson */
	{ .vendored = LIST("subprojects") },
	/* CMake's FetchContent and ExternalProject, Conan, vcpkg, xmake and PlatformIO */
	{ .fetched = LIST("*/_deps/*-src/*", "*/_deps/*-build/*", "*/build/*-prefix/src/*", "*/.conan/data/*",
			  "*/.conan2/p/*", "*/vcpkg_installed/*", "*/vcpkg/installed/*",
			  "*/vcpkg/buildtrees/*", "*/vcpkg/packages/*", "*/.xmake/packages/*",
			  "*/.xmake/cache/packages/*", "*/.pio/libdeps/*") },
	/* GCC, Clang and glibc. The relative paths are those of a program linked statically. */
	{ .installed = LIST("*/include/c++/*", "*/lib/gcc/*", "*/lib/clang/*", "*/libstdc++-v3/*",
			    "*/libgcc/*", "*/libgfortran/*", "/usr/src/debug/glibc*", "./csu/*",
			    "./nptl/*", "./libio/*", "./stdio-common/*", "./malloc/malloc.c",
			    "./malloc/arena.c", "./stdlib/msort.c", "./stdlib/qsort.c",
			    "*/sysdeps/unix/*", "*/sysdeps/nptl/*", "*/sysdeps/x86/*",
			    "*/sysdeps/x86_64/*", "*/sysdeps/aarch64/*", "*/sysdeps/ieee754/*"),
	  .landmark_names = LIST("*"),
	  .landmark_folders = LIST("/sysdeps/unix/", "/sysdeps/nptl/", "/sysdeps/x86_64/",
				   "/sysdeps/aarch64/", "/libstdc++-v3/") },
	/* C and C++ */
	{ .endings = LIST(".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cu", ".m", ".mm"),
	  .mains = LIST("main", "main(*"),
	  .harnesses = LIST("*/gtest_main.cc", "*/gmock_main.cc", "*/benchmark_main.cc",
			    "*/catch_main.cpp", "*/catch_amalgamated.cpp", "*/doctest.cpp",
			    "*/FuzzerMain.cpp", "*/runtime/main.c", "*/Programs/python.c"),
	  .routines = LIST("std::", "operator new", "operator delete", "_Unwind_", "msort_with_tmp") },
	/* Rust. Its packages hold C files too. */
	{ .installed = LIST("/rustc/*", "/rust/deps/*", "*/lib/rustlib/*"),
	  .fetched = LIST("*/.rustup/toolchains/*", "/cargo/registry/*", "*/.cargo/registry/*",
			  "*/registry/src/*" CARGO_HASH "/*", "*/git/checkouts/*" CARGO_HASH "/*") },
	{ .endings = LIST(".rs"),
	  .installed = LIST("./library/core/*", "./library/alloc/*", "./library/std/*"),
	  .landmark_names = LIST("std::*"), .landmark_folders = LIST("/library/std/src/"),
	  .mains = LIST("*::main"),
	  .routines = LIST("core::", "alloc::", "hashbrown::") },
	/* Go. With -trimpath a path starts with the package's, and another module's has its version. */
	{ .installed = LIST("/usr/local/go/*", "*/<autogenerated>"), .fetched = LIST("*/pkg/mod/*@v*") },
	{ .endings = LIST(".go"), .modules = go_packages,
	  .installed = LIST("*_cgo_gotypes.go"), .fetched = LIST("*@v[0-9]*.[0-9]*/*"),
	  .mains = LIST("main.main"), .harnesses = LIST("*/_testmain.go") },
	{ .endings = LIST(".s"),
	  .installed = LIST("./runtime/*", "./internal/*", "./crypto/*", "./math/*", "./hash/*",
			    "./sync/*", "./syscall/*", "./reflect/*", "./vendor/*.*/*"),
	  .fetched = LIST("*@v[0-9]*.[0-9]*/*") },
	/* Fortran, with fpm */
	{ .fetched = LIST("*/build/dependencies/*") },
	{ .endings = LIST(".f", ".for", ".f90", ".f95", ".f03", ".f08", ".F", ".F90"),
	  .mains = LIST("MAIN__", "main"), .routines = LIST("_gfortran_") },
	/* Ada, with Alire. The binder writes main, in the folder of the objects. */
	{ .installed = LIST("*/adainclude/*"),
	  .fetched = LIST("*/alire/cache/*", "*/alire/builds/*", "*/alire/releases/*"),
	  .routines = LIST("ada__", "system__", "gnat__", "interfaces__") },
	{ .endings = LIST(".adb"), .mains = LIST("main") },
	/* OCaml, with opam and dune */
	{ .fetched = LIST("*/.opam/*", "*/_opam/*", "*/.opam-switch/*", "*/_build/_private/*"),
	  .vendored = LIST("duniverse") },
	{ .endings = LIST(".ml"), .installed = LIST("./stdlib/*", "./otherlibs/*", "*/lib/ocaml/*"),
	  .landmark_names = LIST("camlStdlib*", "Stdlib.*"), .landmark_folders = LIST("/stdlib/"),
	  .routines = LIST("caml_", "camlStdlib", "camlCamlinternal", "Stdlib.") },
	/* D, with dub */
	{ .endings = LIST(".d", ".di"),
	  .installed = LIST("*/include/d/*", "*/include/dlang/*", "*/import/std/*", "*/import/core/*",
			    "*/import/object.d", "*/src/phobos/*", "*/src/druntime/*", "*/libphobos/*"),
	  .fetched = LIST("*/.dub/packages/*"),
	  .mains = LIST("_Dmain", "D main", "main", "*.main"),
	  .routines = LIST("_d_", "_D3std", "_D4core", "_D2rt", "_D3gcc", "_D6object") },
	/* Zig. Its packages hold C files too. */
	{ .installed = LIST("*/lib/zig/*"), .fetched = LIST("*/.cache/zig/p/*", "*/zig-pkg/*") },
	{ .endings = LIST(".zig"),
	  .landmark_names = LIST("*"), .landmark_folders = LIST("/lib/std/"),
	  .mains = LIST("main", "*.main"),
	  .harnesses = LIST("*/std/start.zig", "*/test_runner.zig") },
	/* Swift, Haskell, Nim and Julia */
	{ .fetched = LIST("*/.build/checkouts/*", "*/.cabal/*", "*/.ghcup/*", "*/.nimble/pkgs*",
			  "*/.choosenim/*", "*/.julia/packages/*") },
	/* JavaScript */
	{ .installed = LIST("./node:*"),
	  .fetched = LIST("*/node_modules/*", "*/.yarn/cache/*", "*/.yarn/berry/cache/*") },
	/* Python. Unless asked for full names, py-spy gives a path from the top of its package. */
	{ .installed = LIST("./<frozen *", "./<string>*"),
	  .fetched = LIST("*/site-packages/*", "*/dist-packages/*") },
	{ .endings = LIST(".py"), .modules = python_modules,
	  .installed = LIST("*/lib/python[23].*/*", "*/lib64/python[23].*/*") },
	/* Ruby */
	{ .installed = LIST("./<internal:*") },
	{ .endings = LIST(".rb"), .installed = LIST("*/lib/ruby/*"), .fetched = LIST("*/gems/*-[0-9]*/*", "*/bundler/gems/*") },
	/* Java */
	{ .endings = LIST(".java"), .installed = LIST("./java/*", "./javax/*", "./jdk/*", "./sun/*", "./com/sun/*"),
	  .fetched = LIST("./" CLASSPATH_NAME "/*", "./kotlin/*", "./kotlinx/*", "./scala/*", "./groovy/*",
			  "./org/codehaus/groovy/*", "./clojure/*") },
	/* PHP, as Xdebug names what is built in. Composer's folder is vendor. */
	{ .installed = LIST("./php:internal"), .routines = LIST("php::") },
};
/* clang-format on */

const size_t ecosystem_count = COUNT_OF(ecosystems);
