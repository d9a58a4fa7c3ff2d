/* The work for one DSO: its files, its symbolizer, and the meaning of its addresses. */
#pragma once

#include "common/binary/cfi.h"
#include "common/binary/image.h"
#include "common/binary/kallsyms.h"
#include "common/binary/notebook.h"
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

/* What may make an answer mislead: see doubts.h. Each is NULL where it does not apply. */
struct doubt {
	const char *name, *twin; /* of functions with one code: the one described, and another */
	const char *lost_dwo;
};

/* All that the debug information says about one address. */
struct answer {
	uint64_t vaddr;
	uint32_t first, len; /* its chain, among the job's places */
	struct doubt doubt;
};

struct job {
	struct image image;
	struct bin bin;
	bool deferred;  /* its addresses wait for rows that may still come: answers, or symbols */
	bool unchanged; /* the stream was symbolized before, and no better files have been found */
	bool opened;
	struct notebook notebook;      /* the answers that are known: see lookup.h */
	struct symbolizer *symbolizer; /* finds the others */
	bool any_mangled;              /* among the functions that it is asked about */
	struct numbering asked;
	VEC(struct answer) answers; /* in the order of `asked` */
	VEC(struct place) places;
	struct cfi cfi; /* has files only if the stacks came from frame pointers */
	struct kallsyms kallsyms;
	struct numbering keys;
	VEC(struct keyed) keyed;
	bool other_build;
	VEC(struct job_stack) stacks;
	bool keeps_old_bin; /* the input's bin row names better files than `bin` does */
};

void keyed_add(struct job *job, const struct sym *sym);
/* NULL if no sym row has the address as its key. */
const struct keyed *keyed_find(const struct job *job, const struct addr *addr);
/* The address in the job's files, or NONE. */
uint64_t job_vaddr(const struct job *job, const struct addr *addr);
/* NULL if the address was not asked about. */
const struct answer *job_answer(const struct job *job, uint64_t vaddr);
/* True if the DSO's binary is missing, of another build or too large, and that deserves a warning.
 */
bool job_lacks_binary(const struct job *job);
