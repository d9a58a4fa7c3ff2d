/* Loops as the source has them. loops.h gathers them. */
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
	struct remark_list remarks;     /* those that explain it */
	const char *last_word;          /* what the instructions add to those, or NULL */
};

struct source_loops {
	struct source_loop *at; /* the costliest body first */
	size_t len, cap;
	size_t listed;          /* a table shows this many, from the first */
	struct strings caveats; /* sentences for below the table: what may be missing */
};
