/*
 * Tests of whether a path or a function's name belongs to the system, a toolchain or a package.
 * own.h combines them to decide which code is the user's.
 */
#pragma once

#include "common/stream/rows.h"

/* The system's libraries, the kernel, and what package managers keep for other programs' use. */
bool dso_is_system(const struct dso *dso);
/* False for the kernel, the vdso and shared libraries. */
bool dso_is_executable(const struct dso *dso);
/* It lies where package managers put programs. A user's own package may be among those. */
bool dso_is_packaged(const struct dso *dso);
/* What a JavaScript profile has outside any script: the engine's routines, and idle time. */
bool dso_is_builtin(const struct dso *dso);
/* An interpreter or virtual machine, wherever it is installed. */
bool dso_is_runtime(const struct dso *dso);

/* A source file of the system, of a compiler, or of a package that the user depends on. */
bool file_is_system(const char *file);
/* Of those, one that a package manager fetched. */
bool file_is_in_package_store(const char *file);
/* Whether projects keep files like this one in a folder of that name when they are outside code. */
enum vendoring { VENDORING_NO, VENDORING_MAYBE, VENDORING_YES };
enum vendoring folder_vendoring(struct str name, const char *file);
/* The top of a toolchain's sources, such as GOROOT, if the function shows where it is; or NULL. */
const char *toolchain_tree_of(const struct func *func);
/* A compiled program starts here, and no runtime or test framework supplied it. */
bool func_is_main(const struct func *func);
/*
 * Every Ada subprogram outside a package is named like a main, but the binder's file is named after
 * the real one. True if `binder` is in such a file, and `func` is not that one. Both have files.
 */
bool binder_rules_out(const struct func *binder, const struct func *func);
/*
 * ocamlopt gives what it inlined from the standard library a path in the caller's folder. True if
 * the function's line in this file is one of those, and not of a user's module of the same name.
 */
bool file_is_misplaced(const char *file, const struct func *func);

/* These are for code that has no source file. */
/* Linkers, compilers and standard libraries add functions of such names to any program. */
bool name_is_toolchains(const char *name);
/* Only libc or a language's runtime has a function of this name. */
bool name_is_inside_runtime(const char *name);
/* In a Go program: a function of the standard library. */
bool name_is_go_standard(const char *name);
/* In JIT code: the engine's own routine, or one compiled from a library. */
bool name_is_jit_library(const char *name);
