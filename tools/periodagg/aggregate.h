/* periodagg's pass over the stream: which rows go on, and which samples count. */
#pragma once

#include "focus.h"
#include "selection.h"

struct aggregate {
	struct selection selection;
	struct out out;
	struct profile profile;
	VEC(struct amount) all; /* by event index: before selection */
	struct zoom zoom;
	struct out spool; /* a focus needs the loc rows, which come after the samples */
	bool by_dso;
	VEC(char) dso_verdicts, stack_verdicts; /* by index: 0 until judged */
};

/* Returns 0, or -1 after a message. */
int aggregate_run(struct aggregate *aggregate, struct stream *in);
void aggregate_release(struct aggregate *aggregate);
