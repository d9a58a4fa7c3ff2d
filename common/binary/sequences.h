/*
 * A unit's line table, sequence by sequence. libdw sorts all the rows into one list, in which
 * those of discarded and folded functions cannot be told from those of the code that is there.
 */
#pragma once

#include <elfutils/libdw.h>

#include "common/binary/linetable.h"

struct line_row {
	uint64_t start, end;
	uint64_t sequence_start; /* the address and line at which its sequence begins */
	uint32_t sequence_line;
	uint32_t file, line, column;
};

struct line_rows {
	struct line_row *at;
	size_t len, cap;
	struct line_table table; /* names their files */
};

/* Replaces the rows with the unit's, by address. Only little-endian files have any. */
void sequences_read(struct line_rows *rows, const struct binary *debug, Dwarf_Die *unit);
void sequences_release(struct line_rows *rows);
