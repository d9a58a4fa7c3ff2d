/* The options that choose samples by their own columns: event, process, thread, label and time. */
#pragma once

#include "common/cost/decisions.h"
#include "common/io/cli.h"
#include "time_selection.h"

/* What is remembered of an event, so that it is judged once. */
enum { UNJUDGED, KEPT, DROPPED };

struct selection {
	struct given_options given;
	struct strings events, comms, labels;
	VEC(uint64_t) pids, tids;
	struct time_selection times;

	VEC(char) event_verdicts; /* by event index: 0 until judged */
};

/* Reads `given`. Exits on a value that makes no sense. */
void selection_parse(struct selection *selection);
/* A hybrid processor has an event for each kind of core. Their sum's name, if --event asks for it.
 */
const char *selection_sum_of(const struct selection *selection, const struct profile *profile,
			     const char *event);
/* Whether the sample passes every option but --time. */
bool selection_keeps(struct selection *selection, const struct profile *profile,
		     const struct sample *sample, const struct sample_refs *refs);
/* Reports that no sample was kept, with what the stream does hold. Returns -1. */
int selection_report_empty(const struct selection *selection, const struct profile *profile);
