/*
 * The change between two annotated streams.
 *
 *   side.c        one stream's functions and their lines, for one event
 *   comparable.c  whether both were symbolized alike
 *   match.c       which function is which, by name
 *   renamed.c     the same by text
 *   align.c       which line is which
 *   own_pairs.c   which own line is which, and which of its calls
 *   listing.c     a focused function's source, as a diff
 *   runs.c        the costs of each repeated run
 *   wall.c        the threads of the event wall
 *   measure.c     the changes and their noise (also noise.c and steady.c)
 *   compare.c     the rows
 *   gate.c        the limits
 */
#pragma once

#include "gate.h"
#include "runs.h"
#include "steady.h"

struct line {
	const char *text; /* trimmed; NULL if the stream has none to trust */
	const char *file;
	uint64_t number;
	const struct byspot *spot; /* NULL if it has no cost */
	const char *source;        /* the text with its indentation */
	bool editable; /* it is the user's, and the stream has it whether sampled or not */
	struct line *partner;
	enum pairing pairing;
};

struct lines {
	struct line *at;
	size_t len, cap;
};

struct function {
	const struct byfunc *row;
	struct function *partner;
	struct function *next_instance; /* of its definition, in a ring */
	struct lines lines;             /* those with text, in source order */
	struct lines bare;              /* the rest of its cost */
	struct function *part_of;       /* another instantiation, which has taken over its cost */
};

struct side {
	VEC(struct byfunc) nameless;            /* by DSO: the sum of its [unknown] functions */
	struct arena joined;                    /* rows that sum several of the stream */
	VEC(const struct byfunc *) definitions; /* bydef rows, by func index */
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
	const char *unequal;  /* how the sides were symbolized unequally, or NULL */
	struct steady steady; /* of the gathered event */
	struct diffall all;   /* likewise */
	struct gate gate;
	struct out out;
};

/* Replaces the side's functions with those of the event. */
void side_gather(struct side *side, const struct total *total);
/* The gathered function that a func is part of, or NULL. `func` may be NULL. */
struct function *side_function(const struct side *side, const struct func *func);
/* Adds to a function the unpaired instantiations of its definition. */
void side_join_instances(struct side *side, struct function *function);
void side_release(struct side *side);
void match_functions(struct side *old, struct side *new);
void match_renamed(struct side *old, struct side *new);
/* Sets the partner and the pairing of each line. */
void align_lines(struct function *old, struct function *new);
/* A sentence on the names or lines that only one side has, for the gathered event; or NULL. */
const char *unequal_symbols(const struct side *old, const struct side *new);
/* False if there is one. Cost may then only seem to move between functions and lines. */
bool sides_are_comparable(const struct diff *diff);
/* Writes the rows for the event that both sides have gathered. */
void compare_event(struct diff *diff);
