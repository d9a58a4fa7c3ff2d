/* Where the reader is. It holds all that picks a view, so going back is only taking an older one.
 */
#pragma once

#include "common/view/view.h"

enum { ROUTE_STEPS_MAX = 64, FILTER_MAX_BYTES = 128 };

/* A definition, called directly from that line of the step before. The line may be NONE. */
struct step {
	const char *file;
	uint64_t line;
	const struct func *func;
};

/* A function, and the calls that are open within it. */
struct route {
	size_t len;
	struct step at[ROUTE_STEPS_MAX];
};

enum mode { MODE_TABLE, MODE_SOURCE, MODE_ASSEMBLY, MODE_CALLERS, MODE_KEYS };
enum tab {
	TAB_LINES,
	TAB_FUNCTIONS,
	TAB_TREE,
	TAB_THREADS,
	TAB_WAITS,
	TAB_GAPS,
	TAB_LOOPS,
	TAB_CHANGES,
	TABS
};

struct place {
	enum mode mode;
	enum tab tab;
	size_t event;       /* among the stream's totals */
	bool of_whole;      /* shares are of the event, and not of the function */
	bool shows_small;   /* the tree's small calls */
	struct route route; /* in the source, assembly and callers */
	size_t depth;       /* the step in which the mark is */
	struct topic mark;  /* under the cursor; TOPIC_NONE asks for the hottest */
	struct topic
		opened; /* in assembly: a line, a loop or an address that is shown even if cold */
	/* Rows. NOT_FOUND as the top brings the mark to the middle; as the cursor, only into sight.
	 */
	size_t cursor, top;
	char filter[FILTER_MAX_BYTES];
};

static inline bool step_equal(const struct step *a, const struct step *b)
{
	return a->func == b->func && a->file == b->file && a->line == b->line;
}

static inline const struct func *place_function(const struct place *place)
{
	return place->route.at[place->depth].func;
}
