/*
 * Adds up the cost of every subject (see subjects.h), for one event and zoom at a time. Once it is
 * open, each sum takes time in proportion to that event's stacks, not to the whole profile.
 */
#pragma once

#include "common/cost/charges.h"
#include "common/cost/subjects.h"
#include "common/cost/sum.h"
#include "common/cost/zoom.h"

struct tally {
	const struct profile *profile;
	struct subjects subjects;
	const struct event *event; /* of the sums */
	VEC(struct sum) sums;      /* by subject index */
	VEC(uint32_t) costly;      /* the subjects whose sums may be other than zero */
	struct charges charges;    /* what the own lines' sums are made of, if the event has arcs */

	/* The subjects that the walk counts at each address, from walked_from[address] on. */
	VEC(uint32_t) walked;
	uint32_t *walked_from;
	/* By subject: the index + 1 of one that must have the same total, so the walk skips it. */
	uint32_t *next_alike;

	/* Working memory, which each sum leaves zeroed. */
	struct branch *branches; /* by stack node + 1; the first stands above all roots */
	struct amount *at_leaf;  /* by address: the samples that were taken there */
	VEC(uint32_t) depths;    /* by subject: how often the path to the current node holds it */
};

void tally_open(struct tally *tally, const struct profile *profile);
/* Replaces the sums with those of the event's samples that the zoom keeps. */
void tally_sum(struct tally *tally, const struct zoom *zoom, const struct event *event);
/* Frees what only summing needs. No tally_sum may follow. */
void tally_trim(struct tally *tally);
