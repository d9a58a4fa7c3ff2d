/*
 * How much cost a fault in a DSO can touch, so that symbatch spends no words and no time on one
 * that cannot move a figure by 1%. Rows that are wrong are skipped here: periodagg reports them.
 */
#pragma once

#include "common/base/group.h"
#include "common/stream/stream.h"
#include "job.h"

struct weighed_addr {
	const struct addr *addr;
	struct job *job;
};

struct event_weights {
	const char *name; /* as it is spelled in sample rows */
	double total;
	VEC(double) of_stack; /* by the stack's index */
};

/* Zeroed, it is empty. */
struct dso_weights {
	struct numbering addr_ids, stack_ids;
	VEC(struct weighed_addr) addrs;
	GROUPS(struct event_weights) events;
	struct event_weights *latest; /* the event of the last sample */
	bool any_lacks_binary;
};

void weights_add_addr(struct dso_weights *weights, const struct addr *addr, struct job *job);
/* Adds the stack to the job of its leaf, and to that of each caller whose binary is lacking. */
void weights_add_stack(struct dso_weights *weights, const struct row *row);
void weights_add_sample(struct dso_weights *weights, const struct row *row);
/*
 * True if the job's stacks hold 1% of some event. Unless `doubt` is REASON_NONE, only the stacks
 * whose leaf has that doubt (see doubts.h) count.
 */
bool weights_matter(const struct dso_weights *weights, const struct job *job, enum reason doubt);
