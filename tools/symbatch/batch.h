/*
 * The symbolizing of one stream.
 *
 *   batch.c       finds each DSO's files and sends its addresses to a helper
 *   advice.c      why a DSO has no lines, and the cure
 *   kernel.c      kallsyms, and where a vmlinux lay
 *   named.c       the frames of perf script text
 *   javascript.c  scripts, which need no helper (also mapfinder.c and sourcemap.c)
 *   lambdas.c     first lines for g++'s lambdas
 *   answers.c     replies to loc rows
 */
#pragma once

#include "common/binary/cfi.h"
#include "common/binary/image.h"
#include "common/binary/kallsyms.h"
#include "common/binary/symbolizer.h"
#include "common/cost/func_table.h"
#include "common/cost/profile.h"

/* An address that is only the key of sym rows. */
struct keyed {
	VEC(const struct sym *) syms; /* innermost first */
	uint64_t vaddr;
};

/* The work for one DSO. */
struct job {
	struct image image;
	struct bin bin;
	bool deferred;  /* its addresses wait for rows that may still come: answers, or symbols */
	bool unchanged; /* the stream was symbolized before, and no better files have been found */
	bool opened;
	struct symbolizer *symbolizer;
	size_t questions;
	struct cfi cfi; /* has files only if the stacks came from frame pointers */
	struct kallsyms kallsyms;
	struct numbering keys;
	VEC(struct keyed) keyed;
	bool other_build;
};

struct batch {
	struct finder finder;
	struct pool pool;
	const char *symbolizer; /* the user's choice, or NULL */
	uint64_t max_size;      /* 0 for no limit */
	const char *kallsyms_path;
	struct strings source_maps;
	bool only_given_text;

	struct out out;
	struct profile profile;
	VEC(struct job *) jobs; /* by DSO index; NULL before the DSO's first address */
	struct func_table functions;
	VEC(struct loc) locs;
	size_t warnings;
	bool any_sample, any_failure;
	struct table embedded;    /* the files whose embed rows are written */
	struct kallsyms kallsyms; /* the user's, or the running kernel's */
	bool read_running_kernel;
};

/* These return 0, or -1 after a message. */
int batch_row(struct batch *batch, const struct row *row);
int batch_finish(struct batch *batch);
void batch_release(struct batch *batch);

/* Fills in the reason and the advice of the job's bin row. */
void advice_judge(const struct batch *batch, struct job *job);
/* Prints what the user should know about the job, once it is done. */
void advice_warn(struct batch *batch, const struct job *job);
void advice_finish(const struct batch *batch, uint64_t waited_ms);

/* Gives a kernel or a module its names from kallsyms, if it has no others. */
void kernel_name(struct batch *batch, struct job *job);
void kernel_align(struct job *job);

void keyed_add(struct job *job, const struct sym *sym);
/* NULL if no sym row has the address as its key. */
const struct keyed *keyed_find(const struct job *job, const struct addr *addr);
/* Finds the virtual addresses of perf script's frames. */
void named_resolve(struct job *job);

/* Once the helper has finished: gives the lambdas in its answers the first lines that they lack. */
void lambdas_place(struct symbolizer *symbolizer, const struct binary *debug);

/* The address in the job's files, or NONE. */
uint64_t job_vaddr(const struct job *job, const struct addr *addr);
/* Call it once, when the helpers have finished. */
void answers_prepare(const struct batch *batch);
/* Appends the address's inline chain to batch->locs. */
void answers_add(struct batch *batch, struct job *job, struct addr *addr);
