/* The limits of --fail-over and --fail-slower, and what went past them. */
#pragma once

#include "common/cost/profile.h"

struct gate {
	double over_limit, slower_limit; /* in percent; below 0 for none */
	const char *over;                /* the worst growth past its limit, as a message */
	double worst;
	const char *slower; /* likewise, for the first event that got slower */
	const char *event;  /* the only one that is judged, or NULL for all */
};

/* Exits on a value that is no percentage. NULL is no limit. */
double gate_parse_limit(const char *option, const char *text);
/* Shows the gate a row of the event that `all` is about: the change in `what`. */
void gate_see_change(struct gate *gate, const struct diffall *all, struct change change,
		     const char *what);
/* Shows it the whole, and its own lines with the largest change first. */
void gate_see_whole(struct gate *gate, const struct diffall *all, const struct delta *const *lines,
		    size_t count);
/* Says what went past a limit, and returns the exit status. */
int gate_finish(const struct gate *gate);
