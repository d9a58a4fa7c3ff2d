/* The limits of --fail-over, --fail-slower and --fail-larger, and what went past them. */
#pragma once

#include "noise.h"

/* The periods a run that each side may have lost while it was recorded. */
struct unseen {
	double old, new;
};

struct gate {
	double over_limit, slower_limit, larger_limit; /* in percent; below 0 for none */
	bool has_waits, has_speed; /* some event that both sides have is of that kind */
	const char *over;          /* the worst growth past its limit, as a message */
	double largest;            /* growth, in percent, past the limit or not */
	const char *slower;        /* a message on the first event that got slower */
	const struct event *heap;  /* the leading event, if that is memory; or NULL */
	const char *larger;        /* a message on how peak memory grew */
	const char *partial;       /* a message on how little a pass has judged */
	const char *blind;         /* a message on why the gate cannot judge */
	bool is_open;              /* more runs could still change the result */
};

/* Exits on a value that is no percentage. NULL is no limit. */
double gate_parse_limit(const char *option, const char *text);
/* Shows the gate a row of the event that `all` is about: the change in `what`. */
void gate_see_change(struct gate *gate, const struct diffall *all, struct change change,
		     const char *what);
/* After those, shows it the whole, and its own lines with the largest change first. */
void gate_see_whole(struct gate *gate, const struct diffall *all, struct unseen unseen,
		    const struct delta *const *lines, size_t count);
/* Sets `is_open` unless the change in the whole, as `measured`, is clear. */
void gate_see_evidence(struct gate *gate, const struct diffall *all, struct estimate measured);
/* Shows it the change in elapsed time: the row, and its estimates with and without the run queue.
 */
void gate_see_elapsed(struct gate *gate, const struct diffusage *row, struct estimate plain,
		      struct estimate unqueued);
/* Shows it the change in peak resident bytes. The estimate is NULL if a side lacks them. */
void gate_see_resident(struct gate *gate, const struct diffusage *row,
		       const struct estimate *estimate);
/* Says what went past a limit, and returns the exit status. */
int gate_finish(const struct gate *gate);
/* A loss of under 1% moves no figure that a verdict rests on. */
bool unseen_matters(double unseen, const struct diffall *all);
