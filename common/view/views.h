/*
 * The views. Each adds its tables to a document, and leaves them empty if it has nothing to say.
 * Their memory is that of the current region. tools/README.md shows how to add one.
 */
#pragma once

#include "common/cost/zoom.h"
#include "common/view/report.h"

typedef void view_maker(struct document *document, const struct report *report,
			const struct total *total);

/* overview.c: the selection, a headline for each event, and what the command took. */
void view_overview(struct document *document, const struct report *report);
void view_notes(struct document *document, const struct report *report);
/* The figures of the overview as a table, for programs. */
view_maker view_totals;

/* lines.c: the user's own lines, each with the library calls that make up its cost. */
view_maker view_own_lines;
bool has_own_lines(const struct report *report, const struct total *total);

/* memory.c: for a heap, one event's lines with amounts, or its functions if no line is the user's.
 */
view_maker view_heap_part;
/* That, and then the same for the other events that heap_shows. */
view_maker view_heap;

/* rankings.c: by self cost. Functions get fewer rows where own lines lead. */
view_maker view_functions, view_hot_lines, view_libraries;

/* threads.c: for wall, each pool's lines; for another event, each pool's hottest. */
view_maker view_pools;
/* Each thread by itself, with the id that --tid takes. */
view_maker view_threads;

/* waits.c: the lines that were held up longest, each with what it waited for. */
view_maker view_waits;
/* The stall rows; nothing unless the total is that of `wall`. */
view_maker view_stalls;
/* The blocked time whose cause is not known, as a gap. */
view_maker view_unknown_causes;

/* A line that waits: its own line, or the function if it has none. Without a pool, in any. */
struct waiter {
	const char *file;
	uint64_t line;
	const char *function;
	const struct thread_pool *pool;
};

/* Adds its main causes below the last entry. `column` is that of the waiting time. */
void view_add_causes(struct view *view, const struct report *report, struct waiter waiter,
		     size_t column);

/* gaps.c: what could not be resolved, and its cure; then a second view, with an aside on libraries.
 */
view_maker view_gaps;

/* loops.c: the hottest loops, what they are made of, and why. */
view_maker view_loops;

/* tree.c: the call tree, from the zoom's focus or the root. */
void view_tree(struct document *document, const struct report *report, const struct total *total,
	       struct zoom *zoom);

/* paths.c: the user's lines from which a function is reached. `funcs` marks it, by index. */
void view_callers(struct document *document, const struct report *report, const struct total *total,
		  struct zoom *zoom, const char *function, const bool *funcs);
/* The user's lines from the top down, as far as one holds most of the cost. */
void view_hot_path(struct document *document, const struct report *report,
		   const struct total *total, struct zoom *zoom);
