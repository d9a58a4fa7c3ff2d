/* The one stream that comes out of any number that go in. */
#pragma once

#include "common/cost/func_table.h"
#include "common/cost/profile.h"

/* The rows of one kind in the output, and what makes two of them the same. */
struct distinct {
	struct table keys;
	struct row_list rows;
};

/* The stream being read, and what each of its rows became, by index. */
struct incoming {
	struct profile rows;
	struct row_list merged[ROW_KINDS];
	VEC(uint32_t) stack_ids;      /* in the output, by index; they have no struct there */
	struct table spelled;         /* stacks as the reader spelled them */
	VEC(uint32_t) spelled_stacks; /* the id of each */
};

struct folded {
	const struct event *event;
	const struct thread *thread;
	uint64_t stack, pid, tid;
};

struct fold_sum {
	struct folded key;
	struct amount amount;
};

struct merge {
	bool fold;
	struct out out;
	struct incoming incoming;
	uint64_t streams;

	struct profile rows; /* as written */
	struct distinct distinct[ROW_KINDS];
	struct table stacks;
	VEC(uint32_t) frames; /* of the stack being built */
	struct func_table functions;
	VEC(struct amount) sums; /* by event */
	struct table fold_keys;
	VEC(struct fold_sum) fold_sums;
	VEC(uint32_t) last_folds; /* by stack id: the index + 1 of the sum that it last went to */
	struct table count_keys;  /* of the meta rows that are summed */
	VEC(uint64_t) counts;
	const char *first_name;
};

/* These return 0, or -1 after a message. */
int merge_row(struct merge *merge, const struct row *row);
int merge_finish(struct merge *merge);
void merge_release(struct merge *merge);

/* For the parts of the merge. */
struct addr *merge_addr(struct merge *merge, const struct dso *dso, uint64_t address,
			const char *extra);
/* The id of the stack in merge->frames. */
uint32_t merge_stack(struct merge *merge, const char *extra);
const struct event *merge_event(struct merge *merge, struct str spelling);
int merge_sample(struct merge *merge, const struct row *row);
void merge_write_folded(struct merge *merge);

/* What a row of the stream being read became. */
static inline void *merged(const struct merge *merge, enum row_kind kind, const struct key *key)
{
	return merge->incoming.merged[kind].at[key->index];
}
