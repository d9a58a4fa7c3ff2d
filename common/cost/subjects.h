/*
 * A subject is anything that has a cost row: a DSO, file, function, line, call or address. This
 * lists, for each address, the subjects that its samples count for, so that tally.h can add up a
 * stack without looking anything up.
 */
#pragma once

#include "common/cost/profile.h"

struct subject {
	enum row_kind kind;
	const struct loc *loc;    /* one of its locs; NULL for [other] and "no own line" */
	const struct loc *callee; /* of a call */
	bool inlined_call;
};

/* The subjects of one address are `count` entries of subjects.lists, from `first`. */
struct address_subjects {
	uint32_t first, count;
	uint32_t self_count; /* so many, at the start, belong to its innermost inline level */
	uint32_t own_line;   /* the byown subject of its innermost own line, or NO_INDEX */
	uint32_t spot;       /* the byspot subject of its innermost position */
	uint32_t holder;     /* the index of the function that holds it */
	/* A cache: the function that it was last seen to call, and that call's subject. */
	uint32_t last_callee, last_call;
	const struct loc *inner, *outer; /* NULL if --dso leaves the address out */
};

struct subjects {
	GROUPS(struct subject) all;
	VEC(struct address_subjects) of_addr; /* by address index */
	VEC(uint32_t) lists;
	struct address_subjects other; /* for a leaf outside --dso */
	uint32_t no_own_line;

	struct numbering call_keys;
	VEC(uint32_t) calls;
};

void subjects_list(struct subjects *subjects, const struct profile *profile);
/*
 * The subject for a call from one address to the function of another, by their indexes; it is
 * added if it is new. NO_INDEX if --dso leaves either out.
 */
uint32_t subjects_call(struct subjects *subjects, uint32_t caller, uint32_t callee);
