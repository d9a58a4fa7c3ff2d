/* What --callers says about one event, in the same words for every format. */
#pragma once

#include "common/cost/callers.h"
#include "common/text/report.h"

/* `funcs` marks the function that `words` names. */
struct callers_query {
	struct zoom *zoom;
	const char *words;
	const bool *funcs;
};

/* Reads as "through std::vector::push_back", "directly" or "and 2 more". */
struct way {
	const char *words;
	const char *name; /* NULL if the words say all */
	uint64_t period;  /* 0 for a row's only way */
};

struct listed_caller {
	const struct loc *line; /* NULL if there is none to show */
	uint64_t period;
	const char *instead; /* what then stands in its place */
	VEC(struct way) ways;
};

struct caller_list {
	const char *title;              /* the name of the function follows it */
	VEC(struct listed_caller) rows; /* the costliest first */
	const char *more; /* stands for the rows beyond --top; NULL if there are none */
	const char *sum;  /* stands beside the total; NULL if one row says it */
	uint64_t more_period, total, whole;
	const char *whole_name;
};

struct caller_list caller_list_make(const struct report *report, const struct callers_query *query,
				    const struct total *total);
void caller_list_release(struct caller_list *list);
/* A row's ways on one line. `spell` gives a name as the format needs it. */
const char *caller_list_ways(const struct caller_list *list, const struct listed_caller *row,
			     const char *(*spell)(struct str name));
