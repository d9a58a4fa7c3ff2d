/*
 * A busy machine slows most lines alike, so the lines that did not change measure its load in each
 * run. This finds those lines, and judges the whole program with their help.
 */
#pragma once

#include "noise.h"

/* Zeroed but for `design`, it has no lines. */
struct steady {
	struct design design;
	VEC(struct amount) lines; /* a series for each that may be steady, end to end */

	/* Set by steady_judge. */
	double *loads;
	struct yardstick for_lines; /* allows for their number, and for the load if it is known */
	struct estimate whole;
	/* The least growth that would show, in periods a run. */
	double unseen_in_line, unseen_everywhere;
};

/* Offers a line whose text is the same on both sides. */
void steady_offer(struct steady *steady, const struct amount *series);
/* `totals` is the series of whole runs. By share, they are the load, and nothing is corrected. */
void steady_judge(struct steady *steady, const struct amount *totals, enum basis by);
void steady_release(struct steady *steady);
