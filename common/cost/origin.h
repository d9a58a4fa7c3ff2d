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
/* Of those, one that npm, pip, Conan, vcpkg, CMake, conda or Nix fetched. */
bool file_is_in_package_store(const char *file);
/* The sources of Go's toolchain, "GOROOT/src/", if the function is from there; or NULL. */
const char *go_root_of(const struct func *func);

/* These are for code that has no source file. */
/* Linkers, compilers and standard libraries add functions of such names to any program. */
bool name_is_toolchains(const char *name);
/* Only libc itself has a function of this name. */
bool name_is_inside_libc(const char *name);
/* In a Go program: a function of the standard library. */
bool name_is_go_standard(const char *name);
/* In JIT code: the engine's own routine, or one compiled from a library. */
bool name_is_jit_library(const char *name);
