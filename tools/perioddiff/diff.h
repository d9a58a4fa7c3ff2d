/*
 * The change between two annotated streams.
 *
 *   side.c     one stream's functions and their lines, for one event
 *   match.c    which function is which
 *   align.c    which line is which
 *   own_pairs.c  which own line is which, and which of its calls
 *   runs.c     the costs of each repeated run
 *   measure.c  the changes and their noise (also noise.c and steady.c)
 *   compare.c  the rows
 *   gate.c     the limits
 */
#pragma once

#include "gate.h"
#include "runs.h"
#include "steady.h"

struct line {
	const char *text; /* trimmed; NULL past the end of the file */
	const char *file;
	uint64_t number;
	const struct byspot *spot; /* NULL if it has no cost */
	struct line *partner;
	bool edited;
};

struct lines {
	struct line *at;
	size_t len, cap;
};

struct function {
	const struct byfunc *row;
	struct function *partner;
	struct lines lines; /* in source order; empty without text to trust */
};

struct side {
	VEC(struct byfunc) nameless; /* by DSO: the sum of its [unknown] functions */
	const char *path;
	struct profile profile;
	struct runs runs;
	const struct total *total;
	VEC(struct function) functions;
	VEC(struct function *) by_func; /* by func index; NULL for one without cost */
};

struct diff {
	struct side old, new;
	enum basis by;
	bool by_line;
	struct steady steady; /* of the gathered event */
	struct diffall all;   /* likewise */
	struct gate gate;
	struct out out;
};

/* Replaces the side's functions with those of the event. */
void side_gather(struct side *side, const struct total *total, bool with_lines);
/* The gathered function that a func is part of, or NULL. `func` may be NULL. */
struct function *side_function(const struct side *side, const struct func *func);
void side_release(struct side *side);
void match_functions(struct side *old, struct side *new);
void align_lines(struct lines *old, struct lines *new);
/* Writes the rows for the event that both sides have gathered. */
void compare_event(struct diff *diff);
