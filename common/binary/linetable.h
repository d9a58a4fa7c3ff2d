/*
 * The heads of a binary's DWARF line tables: the files that it was compiled from, and how to run
 * each table's program. libdw hides the files' checksums, and runs the program to list them.
 */
#pragma once

#include "common/binary/binary.h"

struct compiled_file {
	struct str folders[2]; /* the build folder and the file's own; either may be empty */
	struct str name;       /* empty if the number stands for no file */
	struct str md5;        /* 16 bytes, or empty */
};

struct line_table {
	VEC(struct compiled_file) files; /* by the numbers that rows and inlined calls give */
	struct str program, operand_counts;
	uint64_t step, line_range, opcode_base;
	int line_base;
};

/* All of the binary's tables, unpacked. */
struct str linetable_section(const struct binary *binary);
/*
 * Takes the first table off `tables`, in place of the one that `table` held. A damaged one lacks
 * files, or has no program. Before DWARF 5 only the unit tells the `build_folder`; it may be empty.
 */
void linetable_take(struct line_table *table, struct str *tables, const struct binary *binary,
		    struct str build_folder);
/* The file's whole path; interned, or NULL. */
const char *linetable_path(const struct compiled_file *file);
