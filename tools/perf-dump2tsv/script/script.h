/*
 * The reader of `perf script` text.
 *
 *   script.c  samples from lines
 *   line.c    the grammar of one line
 */
#pragma once

#include "common/stream/profile_file.h"
#include "tools/perf-dump2tsv/recording.h"

struct script_frame {
	uint64_t address, offset; /* the offset into the symbol may be NONE */
	const char *symbol, *dso; /* names; NULL if not known */
	bool inlined;
};

/* The line that opens a sample. Any part may be missing. */
struct script_header {
	struct str comm, event;
	uint64_t pid, tid, cpu, time, period;
	bool has_frame, is_record;
	struct script_frame frame; /* of a sample without a stack */
};

/* Returns 0, or -1 after a message. */
int script_read(struct recording *recording, struct profile_file *file);

bool script_parse_frame(struct str line, struct script_frame *frame);
/* True if the line has a time or an event. Without them the header is only a guess. */
bool script_parse_header(struct str line, struct script_header *header);
