/*
 * The symbolizing of one stream.
 *
 *   batch.c    finds each DSO's files and sends its addresses to a helper
 *   advice.c   why a DSO has no lines, and the cure
 *   answers.c  replies to loc rows
 */
#pragma once

#include "common/functions.h"
#include "common/image.h"
#include "common/symbolizer.h"

/* The work for one DSO. */
struct job {
	struct image image;
	struct bin bin;
	bool deferred;  /* the stream was symbolized before, so its answers may still come */
	bool unchanged; /* and this run found no better files than that one */
	bool opened;
	struct symbolizer *symbolizer;
	size_t questions;
};

struct batch {
	struct finder finder;
	struct pool pool;
	const char *symbolizer; /* the user's choice, or NULL */
	uint64_t max_size;      /* 0 for no limit */

	struct out out;
	struct profile profile;
	VEC(struct job *) jobs; /* by DSO index; NULL before the DSO's first address */
	struct functions functions;
	VEC(struct loc) locs;
	size_t warnings;
	bool any_sample;
};

/* These return 0, or -1 after a message. */
int batch_row(struct batch *batch, const struct row *row);
int batch_finish(struct batch *batch);
void batch_release(struct batch *batch);

/* Fills in the reason and the advice of the job's bin row. */
void advice_judge(const struct batch *batch, struct job *job);
/* Prints what the user should know about the job, once it is done. */
void advice_warn(struct batch *batch, const struct job *job);
void advice_finish(const struct batch *batch);

/* The address in the job's files, or NONE. */
uint64_t job_vaddr(const struct job *job, const struct addr *addr);
/* Call it once, when the helpers have finished. */
void answers_prepare(const struct batch *batch);
/* Appends the address's inline chain to batch->locs. */
void answers_add(struct batch *batch, const struct job *job, struct addr *addr);
