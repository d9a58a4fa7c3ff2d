/* The drawing of --timeline: a lane for each pool of threads, under an axis of time. */
#pragma once

#include "common/text/screen.h"
#include "common/view/report.h"
#include "history.h"

/* What a pool did in one step of time; periods, by enum activity. */
struct lane_cell {
	double in[STATE_RUNNABLE + 1];
};

struct lane {
	const char *title;
	uint64_t threads, running, waiting;
	struct lane_cell *cells;
};

struct lanes {
	const struct history *history;
	VEC(struct lane) all; /* in the order shown */
	size_t *of_pool;      /* by pool index */
	struct grid grid;     /* a step takes a column, or more where samples are few */
	size_t left, columns; /* of the drawing on the screen */
	bool has_figures;
};

void lanes_open(struct lanes *lanes, const struct history *history, const struct report *report,
		size_t width);
void lanes_add(struct lanes *lanes, const struct spell *spell);
/* The screen's column for a time. */
size_t lanes_column(const struct lanes *lanes, uint64_t time);
/* Writes the axis and the lanes. */
void write_lanes(const struct lanes *lanes, struct screen *screen);
void write_lanes_key(const struct lanes *lanes, struct screen *screen);

enum { BAR_LEVELS = 8 };

/* A character that is filled to that level, from 1 to BAR_LEVELS. */
const char *lane_bar(const struct screen *screen, size_t level);
/* What to call the periods that are no waits: "CPU", or the event. */
const char *work_title(const struct history *history);
