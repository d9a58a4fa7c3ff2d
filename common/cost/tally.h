/* The cost of every subject, for one event and zoom at a time. It can be asked any number of times.
 */
#pragma once

#include "common/cost/charges.h"
#include "common/cost/subjects.h"
#include "common/cost/sum.h"
#include "common/cost/zoom.h"

struct tally {
	const struct profile *profile;
	struct subjects subjects;
	/* The subjects that the walk counts for each address, from walked_from[address] on. */
	VEC(uint32_t) walked;
	uint32_t *walked_from;
	VEC(uint32_t) stand_ins;   /* by subject: the one that is counted for it */
	const struct event *event; /* of the sums */
	VEC(struct sum) sums;      /* by subject index */
	struct charges charges;    /* behind the sums of own lines, if the event has arcs */
};

void tally_open(struct tally *tally, const struct profile *profile);
/* Replaces the sums with those of the event's samples that the zoom keeps. */
void tally_sum(struct tally *tally, const struct zoom *zoom, const struct event *event);
void tally_release(struct tally *tally);
