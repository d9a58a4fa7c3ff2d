/* The options that choose samples by their own columns: event, process, thread and time. */
#pragma once

#include "common/cost/decisions.h"
#include "common/io/cli.h"

/* What is remembered of an event, so that it is judged once. */
enum { UNJUDGED, KEPT, DROPPED };

struct span {
	uint64_t from, to; /* both included */
};

struct selection {
	struct given_options given;
	struct strings events, comms;
	VEC(uint64_t) pids, tids;
	VEC(struct span) times;

	VEC(char) event_verdicts; /* by event index: 0 until judged */
	struct span seen;         /* the times of all samples, for the message */
};

/* Reads `given`. Exits on a value that makes no sense. */
void selection_parse(struct selection *selection);
/* The event that --event makes of this one and its like on other kinds of core, or NULL. */
const char *selection_sum_of(const struct selection *selection, const struct profile *profile,
			     const char *event);
/* Returns 1 to keep the sample, 0 to drop it, or -1 after a message. */
int selection_judge(struct selection *selection, const struct profile *profile,
		    const struct row *row, const struct sample *sample,
		    const struct sample_refs *refs);
/* Reports that no sample was kept, with what the stream does hold. Returns -1. */
int selection_report_empty(const struct selection *selection, const struct profile *profile);
void selection_release(struct selection *selection);
