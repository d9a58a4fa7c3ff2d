/* Writes the rows of frames that a profile gives by name, each once. */
#pragma once

#include "common/stream/sample.h"

struct named_frame {
	const char *object, *name, *file;  /* interned; the last two may be NULL */
	uint64_t first_line, running_line; /* each may be NONE */
};

/* A frame, as a sample spells it. Zeroed, it has not been written. */
struct spelled_frame {
	uint64_t dso, address;
};

/* Zeroed but for `out`, it is ready. */
struct named_writer {
	struct out *out;
	struct table dsos;
	struct numbering keys;
	struct buf scratch;
};

/* Gives the DSO its id. */
void named_write_dso(struct named_writer *writer, struct dso *dso);
struct spelled_frame named_write_frame(struct named_writer *writer, struct named_frame frame);
/* Spells a stack that has no frames as one that says so. */
void named_fill_empty(struct named_writer *writer, const char *object, struct buf *frames);
