/* Source in order, with each line's cost beside it and its calls, loops and remarks beneath it. */
#pragma once

#include "common/view/report.h"

/* In percent of the focus: a smaller call is not listed. */
#define LISTED_CALL_MIN 0.5

/* One thing's cost in each event that has a column; NULL where it has none. */
struct event_costs {
	const struct cost *at[EVENT_COLUMNS_MAX];
};

/* One call site and callee. */
struct call {
	const struct bycall *row;
	struct event_costs costs;
	double heat; /* its largest share of an event */
};

struct calls {
	GROUPS(struct call) all; /* the costliest first */
};

/* The figures that stand beside source and instructions. */
struct listing {
	const struct report *report;
	size_t columns; /* so many events each have a self and a total column */
	struct scale scales[EVENT_COLUMNS_MAX];
	/* Whose inside and edge rows count. A browser has its own, for the call that is open. */
	const struct event_rows *rows[EVENT_COLUMNS_MAX];
	bool whole; /* no stretch of a long function is left out */

	bool is_inward;
	GROUPS(struct event_costs) line_costs; /* these replace those of the src rows */
	struct calls calls;
	GROUPS(struct line_calls { VEC(const struct call *) all; }) calls_by_line;
	struct source_loops loops; /* of the first column's event */
	GROUPS(struct line_loops { VEC(const struct source_loop *) all; }) loops_by_line;
	GROUPS(struct line_loops) loops_by_func;
	GROUPS(uint64_t) loop_starts; /* by function and header: the first address of its span */
	GROUPS(struct event_costs) loop_costs;
};

/* For `count` of the profile's totals, from `first` on. */
struct listing listing_open(const struct report *report, size_t first, size_t count);
/* Marks these loops from now on. Without `with_costs` they get no figures. */
void listing_show_loops(struct listing *listing, struct source_loops loops, bool with_costs);
/*
 * From now on, a line's cost counts only calls made inside the focus. The call that led there is
 * on every stack, and would read 100%.
 */
void listing_count_inward(struct listing *listing);
/* From now on, each line is followed by its calls of this role. */
void listing_show_calls(struct listing *listing, enum edge_role role);
struct calls listing_calls(const struct listing *listing, enum edge_role role);

/* What the figures are shares of. */
const char *listing_scale_name(const struct listing *listing);
/* Whether one of the costs has that share of its event. */
bool listing_has_share(const struct listing *listing, struct event_costs costs, double share);
/* Whether a loop is worth a mark. */
bool listing_marks_loop(const struct listing *listing, const struct source_loop *loop);
struct event_costs listing_loop_costs(const struct listing *listing, const struct loop *row);
/* The column of an event, or EVENT_COLUMNS_MAX if it has none. */
size_t listing_column(const struct listing *listing, const struct event *event);

/* A view of the function, with its heading and no lines yet. */
struct view *listing_view(struct document *document, const struct listing *listing,
			  const struct func *func);
/* Adds the extent's lines, and the function's places outside it. */
void listing_add_extent(struct view *view, const struct listing *listing,
			const struct extent *extent);
/* Adds those of the lines that come from `next` on, and marks any that are skipped before them. */
void listing_add_stretch(struct view *view, const struct listing *listing,
			 const struct extent *lines, uint64_t next);
void listing_add_call(struct view *view, const struct listing *listing, const struct call *call);

/* A smaller call is most likely an interrupt, which can strike any line. */
static inline bool call_is_much_of(uint64_t call, uint64_t line)
{
	return percent(call, line) >= 10.0;
}
