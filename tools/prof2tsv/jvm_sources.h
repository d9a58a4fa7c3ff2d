/* Finds the source of a JVM's class by its package, since a recording names no files. */
#pragma once

#include "common/base/group.h"

/* Zeroed, it is ready. */
struct jvm_sources {
	bool is_listed;
};

/* `type` is as in a.b.Outer$Inner. The path is interned. */
const char *jvm_source_of(struct jvm_sources *sources, struct str type);
