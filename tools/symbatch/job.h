/* The work for one DSO: its files, its symbolizer, and the meaning of its addresses. */
#pragma once

#include "common/binary/cfi.h"
#include "common/binary/image.h"
#include "common/binary/kallsyms.h"
#include "common/binary/symbolizer.h"

/* An address that is only the key of sym rows. */
struct keyed {
	VEC(const struct sym *) syms; /* innermost first */
	uint64_t vaddr;
};

/* A stack that passes through a DSO, and its innermost address there: see weights.h. */
struct job_stack {
	uint32_t index;
	const struct addr *addr;
};

struct job {
	struct image image;
	struct bin bin;
	bool deferred;  /* its addresses wait for rows that may still come: answers, or symbols */
	bool unchanged; /* the stream was symbolized before, and no better files have been found */
	bool opened;
	struct symbolizer *symbolizer;
	size_t questions;
	bool any_mangled; /* among the functions asked about */
	struct cfi cfi;   /* has files only if the stacks came from frame pointers */
	struct kallsyms kallsyms;
	struct numbering keys;
	VEC(struct keyed) keyed;
	bool other_build;
	struct numbering folded, without_dwo;     /* addresses in the file: see doubts.h */
	const char *folded_warning, *dwo_warning; /* each names one example; or NULL */
	VEC(struct job_stack) stacks;
	bool keeps_old_bin; /* the input's bin row names better files than `bin` does */
};

void keyed_add(struct job *job, const struct sym *sym);
/* NULL if no sym row has the address as its key. */
const struct keyed *keyed_find(const struct job *job, const struct addr *addr);
/* The address in the job's files, or NONE. */
uint64_t job_vaddr(const struct job *job, const struct addr *addr);
/* True if the DSO's binary is missing, of another build or too large, and that deserves a warning.
 */
bool job_lacks_binary(const struct job *job);
