/* Finds the sources of a JVM's classes by their packages, since a recording names no files. */
#pragma once

#include "common/base/intern.h"

/*
 * A file for each method, which is named as in a.b.Outer$Inner.run; or NULL if it has no class. It
 * looks below the current folder.
 */
struct strings jvm_sources_find(const struct strings *methods);
