/* Loops as the source has them, ranked and described once for every writer. */
#pragma once

#include "common/report/remarks.h"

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
	struct remark_list remarks;     /* those that explain it, the best first */
	const char *last_word;          /* what the instructions add to those, or NULL */
	const struct insn *call; /* the costliest with a named callee; known only with remarks */
	bool is_listed;
};

struct source_loops {
	struct source_loop *at; /* the costliest body first */
	size_t len, cap;
	struct table keys;
	size_t listed;          /* a table shows this many, from the first */
	struct strings caveats; /* sentences for below the table: what may be missing */
};

/*
 * One event's loops, without their reasons: loop_reasons.h adds those. With `top` a table has up to
 * that many; with 0, the few that matter.
 */
struct source_loops loops_gather(const struct profile *profile, const struct total *total,
				 uint64_t top);

/* "256-bit vectors"; NULL for scalar code, and where nothing is known. */
const char *loop_vectors(const struct loop *row);
/* "scalar, 14 instructions, 2 divisions" */
const char *loop_phrase(const struct machine_loop *part);
/* "vector body", "remainder" or "loop" */
const char *loop_part_name(const struct loop *row);
/* "16-17", "16", or "" without a line. */
const char *loop_lines(const struct loop *row);
/* The function that the loop is written in: "dot", or "dot in main" if it was inlined there. */
const char *loop_function(const struct profile *profile, const struct loop *row, size_t room);
/* A remark of the loop, after its place if that is not the loop statement. */
const char *loop_remark_words(const struct source_loop *loop, const struct remark *remark);
/* "Loops may be missing…" if the function has an indirect jump; otherwise NULL. */
const char *loops_hidden_in(const struct profile *profile, const struct func *func);
/* What to say where the list is empty. */
const char *loops_absence(const struct profile *profile);
/* How to get remarks for the listed loops, if the stream has none; otherwise NULL. */
const char *loops_advice(const struct profile *profile, const struct source_loops *loops);
