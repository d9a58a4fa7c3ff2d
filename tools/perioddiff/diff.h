/*
 * The change between two annotated streams.
 *
 *   side.c        one stream's functions and their lines, for one event
 *   comparable.c  whether both were recorded and symbolized alike
 *   match.c       which function is which, by name
 *   renamed.c     the same by text
 *   align.c       which line is which
 *   own_pairs.c   which own line is which, and which of its calls
 *   listing.c     a focused function's source, as a diff
 *   runs.c        the costs of each repeated run
 *   wall.c        the threads of the event wall
 *   measure.c     the changes and their noise (also noise.c and steady.c)
 *   compare.c     the rows
 *   elapsed.c     what the two commands took
 *   gate.c        the limits
 */
#pragma once

#include "common/cost/languages.h"
#include "gate.h"
#include "runs.h"
#include "steady.h"

struct line {
	const char *text; /* trimmed; NULL if the stream has none to trust */
	const char *file;
	uint64_t number;
	const struct byspot *spot; /* one of its rows; NULL if it has no cost */
	const char *source;        /* the text with its indentation */
	bool editable; /* it is the user's, and the stream has it whether sampled or not */
	struct line *partner;
	enum pairing pairing;
};

NAMED_VEC(lines, struct line);

/* A definition, with all its instantiations and copies; or the nameless code of one DSO. */
struct function {
	const struct byfunc *row; /* says which; its costs are in struct runs */
	struct source_name source;
	struct function *partner;
	bool has_namesake;  /* for match.c: without one on the other side, no name can pair it */
	struct lines lines; /* those with text, in source order */
	size_t telling;     /* for renamed.c: how many of those have more than punctuation */
	struct lines bare;  /* the rest of its cost */
};

struct side {
	const char *path;
	struct profile profile;
	struct runs runs;
	GROUPS(const char *) texts; /* by file and line: the source text, if it can be trusted */
	/* Of the gathered event. */
	const struct total *total;
	const struct event_rows *rows;
	bool drops_kernel;  /* and the time without samples, since the other side saw neither */
	uint64_t unsampled; /* the period that is in gaps, with a count of 0 */
	VEC(struct function) functions;
	GROUPS(const struct byspot *) spots; /* by file, line and definition */
	VEC(uint32_t) by_func;  /* by a definition's func index: its function's index + 1, or 0 */
	VEC(uint64_t) nameless; /* by DSO index: the self cost of its [unknown] functions */
	struct arena arena;
};

struct diff {
	struct side old, new;
	enum basis by;
	bool assumes_equal_work; /* the user said so, with --by period */
	bool is_paired, is_sequential;
	const char *unequal;  /* how the sides were recorded or symbolized unequally, or NULL */
	struct steady steady; /* of the gathered event; its lists end with compare_event */
	struct diffall all;   /* of the gathered event */
	struct unseen unseen; /* likewise */
	struct gate gate;
	struct out out;
};

/* Call it once the profile is loaded. */
void side_index_texts(struct side *side);
/* Replaces the side's functions and costs with the event's. Returns 0, or -1 after a message. */
int side_gather(struct side *side, const struct total *total, bool drops_kernel);
/* The gathered function that a func is part of, or NULL. `func` may be NULL. */
struct function *side_function(const struct side *side, const struct func *func);
void match_functions(struct side *old, struct side *new);
void match_renamed(struct side *old, struct side *new);
/* Sets the partner and the pairing of each line. */
void align_lines(struct function *old, struct function *new);
bool samplers_differ(const struct profile *old, const struct profile *new);
/* A sentence on what only one side has seen of the gathered event, such as lines; or NULL. */
const char *unequal_sides(const struct side *old, const struct side *new);
/* Of the gathered event, the periods a run that a side may have lost while it was recorded. */
double side_unseen(const struct side *side);
/* Whether the gathered event's total is the kernel's own account of all of a command's CPU time. */
bool side_is_exact(const struct side *side);
/* Whether a running program was recorded for different times, so that the sides did unequal work.
 */
bool lengths_differ(const struct diff *diff);
/* False if symbols or lengths are unequal. The cost of functions and lines then only seems to
 * change. */
bool sides_are_comparable(const struct diff *diff);
/* Writes the rows for the event that both sides have gathered. */
void compare_event(struct diff *diff);
/* Writes what the two commands took, and shows the gate the change in elapsed time. */
void compare_usage(struct diff *diff);
