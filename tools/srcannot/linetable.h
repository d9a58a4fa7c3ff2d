/*
 * The files that a binary was compiled from, with their checksums, from the heads of its DWARF
 * line tables. libdw hides the checksums, and llvm-dwarfdump would print every line to show them.
 */
#pragma once

#include "common/binary/binary.h"

struct compiled_file {
	struct str folders[2]; /* the build folder and the file's own; either may be empty */
	struct str name;
	struct str md5; /* 16 bytes, or empty */
};

/* Calls `visit` for each file of each table. A damaged table is passed over. */
void linetable_files(const struct binary *binary,
		     void (*visit)(void *context, const struct compiled_file *file), void *context);
