/* The one stream that comes out of any number that go in. */
#pragma once

#include "common/cost/func_table.h"
#include "common/cost/profile.h"
#include "runs.h"
#include "speller.h"

/* The rows of one kind in the output, and what makes two of them the same. */
struct distinct {
	struct table keys;
	struct row_list rows;
	uint64_t columns; /* as schema_identity gives them; 0 until needed */
};

struct merge {
	struct out out;
	struct incoming incoming;
	uint64_t streams;
	struct runs runs;

	/* The thread row just read, if any; it with its run; and where its labels start. */
	const struct thread *held_from;
	struct thread held;
	size_t held_labels;

	struct profile rows; /* as written */
	struct distinct distinct[ROW_KINDS];
	VEC(uint32_t) stack_ids; /* by node of the stack tree; 0 where no stack ends */
	uint32_t stack_count;
	struct speller speller;
	struct buf copy, key; /* scratch */
	VEC(uint32_t) frames; /* of the stack being built */
	struct func_table functions;
	struct table count_keys; /* of the meta rows that are summed */
	VEC(uint64_t) counts;
	const char *first_name;
};

/* Directs a zeroed merge to standard output. */
void merge_open(struct merge *merge);
/* These return 0, or -1 after a message. The row is no sample. */
int merge_row(struct merge *merge, const struct row *row);
int merge_finish(struct merge *merge);
/* Merges the held thread row. Call it at the first row that is no label. */
void merge_held_thread(struct merge *merge);

/* For the samples. */
struct addr *merge_addr(struct merge *merge, const struct dso *dso, uint64_t address);
/* The thread, with its run, as it is in the output; or NULL after a message about `row`. */
struct thread *merge_thread(struct merge *merge, const struct row *row, struct thread thread);
/* The id of the stack that ends at this node of the output's tree. */
uint32_t merge_stack(struct merge *merge, uint32_t leaf, const char *extra);
const struct event *merge_event(struct merge *merge, struct str spelling);

/* What a row of the stream being read became. */
static inline void *merged(const struct merge *merge, enum row_kind kind, const struct key *key)
{
	return merge->incoming.merged[kind].at[key->index];
}
