/* Loops as the source has them, with their parts and reasons, in the same words for every writer.
 */
#pragma once

#include "common/report/remarks.h"

/* What to say where the list is empty. */
#define NO_LOOPS "No sample lies in a loop of the functions that were disassembled."
/* What the two figures of a loop are. */
#define LOOP_FIGURES "body leaves out inner loops and calls"

/* One loop of machine code. */
struct machine_loop {
	const struct loop *row;
	uint64_t body; /* its self without the loops inside it */
	size_t inner;  /* how many of those have cost */
};

/* The loops that the compiler made of one source loop in one function. */
struct source_loop {
	VEC(struct machine_loop) parts; /* the costliest first */
	const struct loop *row;         /* of that one; it gives the place and the function */
	uint64_t body, self, total;     /* sums over the parts */
	uint64_t with_calls;            /* body, and the calls made from it */
	struct remark_list remarks;     /* those that explain it */
	const char *last_word;          /* where the instructions contradict a remark; or NULL */
};

struct source_loops {
	struct source_loop *at; /* the costliest body first */
	size_t len, cap;
	size_t listed;          /* a table shows this many, from the first */
	struct strings caveats; /* sentences for below the table: what may be missing */
};

/* One event's loops. With `top` a table has up to that many; with 0, the few that matter. */
struct source_loops loops_gather(const struct profile *profile, const struct total *total,
				 uint64_t top);
void loops_release(struct source_loops *loops);
/* The step of loops_gather that sets each loop's `remarks` and `last_word`. */
void loops_explain(struct source_loops *loops, const struct profile *profile,
		   const struct event *event);

/* "scalar, 14 instructions, 2 divisions" */
const char *loop_phrase(const struct machine_loop *part);
/* "vector body", "remainder", "copy" or "loop" */
const char *loop_part_name(const struct loop *row);
/* "16-17", "16", or "" without a line. */
const char *loop_lines(const struct loop *row);
/* The function that the loop is written in: "dot", or "dot in main" if it was inlined there. */
const char *loop_function(const struct profile *profile, const struct loop *row, size_t room);
/* A remark of the loop, after its place if that is not the loop statement. */
const char *loop_remark_words(const struct source_loop *loop, const struct remark *remark);
/* "Loops may be missing…" if the function has an indirect jump; otherwise NULL. */
const char *loops_hidden_in(const struct profile *profile, const struct func *func);
/* How to get remarks for the listed loops, if the stream has none; otherwise NULL. */
const char *loops_advice(const struct profile *profile, const struct source_loops *loops);
