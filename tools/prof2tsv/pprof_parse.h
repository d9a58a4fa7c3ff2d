/* Decodes a pprof profile, and checks that every id and index in it leads somewhere. */
#pragma once

#include "common/base/table.h"
#include "common/stream/profile_file.h"
#include "pprof.pb-c.h"

enum { PPROF_MAX_KINDS = 256 };

/* Messages of one type, in the file's order. */
struct pprof_table {
	struct numbering ids;
	VEC(void *) messages;
};

struct pprof {
	const char *name;
	struct str bytes, rest; /* all of the file, and what is yet to be read */
	size_t offset;          /* of the field last read */
	struct strings texts;   /* interned; NULL if empty */
	VEC(const Pprof__Kind *) kinds;
	const Pprof__Kind *period_kind; /* or NULL */
	uint64_t period;
	size_t default_kind;
	const char *drop_frames, *keep_frames; /* each may be NULL */
	struct pprof_table mappings, functions, locations;
	struct arena tables, sample;
};

/* Reads all but the samples. Returns 0, or -1 after a message. */
int pprof_open(struct pprof *pprof, struct profile_file *file);
/* Returns 1 with a sample that lasts until the next call, 0 at the end, or -1 after a message. */
int pprof_next_sample(struct pprof *pprof, const Pprof__Sample **sample);
/* The message with that id, or NULL. */
const void *pprof_find(const struct pprof_table *table, uint64_t id);
/* Reports a fault of the field last read. Returns -1. */
int pprof_fault(const struct pprof *pprof, const char *what);
