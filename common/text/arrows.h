/* Jump arrows beside a listing, so that loops show. */
#pragma once

#include "common/base/group.h"

enum { LANES_MAX = 5 };

struct jump {
	size_t from, to; /* rows */
};

/* What each row has in each lane, the innermost first. */
struct arrow_row {
	unsigned char lanes[LANES_MAX];
	bool leaves, arrives;
};

struct arrows {
	VEC(struct jump) jumps; /* the caller adds these */
	VEC(struct arrow_row) rows;
	size_t lanes;
};

/* Short jumps get the inner lanes. Those that find no lane keep only their marks at each end. */
void arrows_lay_out(struct arrows *arrows, size_t rows);
/* The drawing for a row or, with `between`, for a line of other text just above it. A name. */
const char *arrows_draw(const struct arrows *arrows, size_t row, bool between, bool unicode);
