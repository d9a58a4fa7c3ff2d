/* periodagg's pass over the stream: which rows go on, and which samples count. */
#pragma once

#include "common/cost/threads.h"
#include "common/cost/zoom.h"
#include "selection.h"
#include "stalls.h"

/* The event, summed over all kinds of core, that replaces one of a hybrid processor's. */
struct event_sum {
	const struct event *event; /* or NULL */
	struct str spelling;
};

struct aggregate {
	struct selection selection;
	VEC(struct event_sum) sums; /* by event index */
	struct out out;
	struct profile profile;
	VEC(struct amount) all; /* by event index: before selection */
	struct threads threads;
	struct causes causes;
	struct stalls stalls;
	struct zoom zoom;
	struct out spool;     /* a focus needs the loc rows, which come after the samples */
	struct out undecided; /* the samples that wait for the origin of --time */
	bool by_dso, if_sampled, wants_stalls;
	VEC(bool) through_dso;    /* by stack node: it or a caller is in a DSO that --dso names */
	uint64_t unselected_gaps; /* nanoseconds without samples that --dso or --focus left out */
};

/* Returns 0, or -1 after a message. */
int aggregate_run(struct aggregate *aggregate, struct stream *in);
