/* Turns pprof's mappings and locations into dso and sym rows, each when a stack first needs it. */
#pragma once

#include "pprof_parse.h"

struct pprof_frame {
	uint64_t dso, address;
};

struct pprof_places {
	const struct pprof *pprof;
	const struct profile_file *file;
	struct out *out;
	bool has_first_lines; /* in place of those that ran */
	struct table dsos;
	struct numbering keys;
	VEC(struct pprof_frame) frames; /* by location; dso is 0 until written */
	struct buf scratch;
};

/* Spells the sample's stack in `frames`. */
void pprof_places_spell(struct pprof_places *places, const Pprof__Sample *sample,
			struct buf *frames);
