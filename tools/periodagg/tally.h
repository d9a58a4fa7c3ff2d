/*
 * The sums. Every DSO, file, function, line, call and address is a "thing" with a cost. What an
 * address stands for is worked out once (plan.c), so that adding up a stack (tally.c) is only a
 * walk over arrays. costs.c writes the rows.
 */
#pragma once

#include "common/cost/profile.h"

struct thing {
	enum row_kind kind;
	const struct loc *loc;    /* any loc that it stands for; NULL for [other] and for no line */
	const struct loc *callee; /* of a call */
	bool inlined_call;
};

struct thing_sum {
	uint32_t stamp; /* the last stack that counted it */
	struct amount self, inlined, total;
};

/* The things of one address are `count` entries of tally.steps, from `first`. */
struct plan {
	uint32_t first, count;
	uint32_t own_count; /* these first ones are its innermost position's */
	uint32_t own_line;  /* the byown thing of its innermost own line, or NO_INDEX */
	uint32_t spot;      /* the byspot thing of its innermost position */
	const struct loc *inner, *outer;
	bool broken_down;
};

struct tally {
	const struct profile *profile;
	bool no_inline;
	struct strings own_prefixes;

	struct table keys;
	VEC(struct thing) things;
	VEC(struct thing_sum) sums;
	VEC(struct plan) plans; /* by address index */
	VEC(uint32_t) steps;
	struct plan other; /* for a leaf outside --dso */
	uint32_t no_own_line;
	struct numbering call_keys;
	VEC(uint32_t) calls;
	struct numbering judged_files;
	VEC(bool) own_files;
	uint32_t stamp;
};

/* Makes the plans. */
void tally_prepare(struct tally *tally, const struct profile *profile);
/* The thing for a call from the innermost position of one address to the function of another. */
uint32_t tally_call(struct tally *tally, const struct plan *caller, const struct plan *callee);
/* Replaces the sums with those of one event. */
void tally_event(struct tally *tally, const struct event *event);
void tally_write(const struct tally *tally, const struct event *event, struct out *out);
void tally_release(struct tally *tally);
