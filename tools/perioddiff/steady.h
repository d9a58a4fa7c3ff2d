/*
 * A busy machine slows most lines alike, so the lines that did not change measure its load in each
 * run. But a change that calls unedited code less often looks just the same. So a correction for
 * load may only sharpen a measurement that is within noise, and never turn it round.
 */
#pragma once

#include "noise.h"

/* Zeroed but for its first three members, it has no lines. */
struct steady {
	struct design design;
	enum basis by;
	bool has_exact_totals;    /* though its lines are sampled */
	VEC(struct amount) lines; /* a series for each that may be steady, end to end */

	/* Set by steady_judge. */
	double *loads;
	/* Both allow for the number of lines. Without a known load, `corrected` has no loads. */
	struct yardstick as_measured, corrected;
	struct estimate measured, whole; /* of the totals: as they are, and as the verdict states */
	bool is_contradicted; /* the lines point one way, and the measurement the other */
	/* The least growth that would show, in periods a run. */
	double unseen_in_line, unseen_everywhere;
};

/* Offers a line whose text is the same on both sides. */
void steady_offer(struct steady *steady, const struct amount *series);
/* `totals` is the series of whole runs. By share, they are the load, and nothing is corrected. */
void steady_judge(struct steady *steady, const struct amount *totals, bool lines_gauge_load);
/* The change in a part of the program, by the rule that the whole goes by. */
struct estimate steady_estimate(const struct steady *steady, const struct amount *series);
