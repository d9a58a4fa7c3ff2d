/*
 * The report as lines for a terminal, which totext prints and totui lets the user move through.
 *
 *   report.c     the indexes and the names that its parts share
 *   summary.c    the first screen (also gap_table.c and thread_tables.c)
 *   listing.c    functions' source
 *   zoom.c       the same under --focus (also calls.c)
 *   callers.c    --callers (also caller_list.c)
 *   tree.c       --tree
 *   body.c       a function's instructions (also arrows.c)
 *   loop_table.c --loops; loop_marks.c puts loops and remarks beside source
 *   changes.c    a diff
 */
#pragma once

#include "common/cost/facts.h"
#include "common/cost/shown.h"
#include "common/report/findings.h"
#include "common/report/loops.h"
#include "common/report/shorten.h"
#include "common/report/units.h"
#include "common/text/screen.h"

enum { EVENT_COLUMNS_MAX = 6 };

/* A line of source, with a cost for each event that has a column. */
struct text_line {
	const char *file, *text;
	uint64_t number;
	const struct cost *costs[EVENT_COLUMNS_MAX];
};

enum percent_choice { PERCENT_LOCAL, PERCENT_GLOBAL, PERCENT_BY_FOCUS };

struct report {
	struct screen screen;
	const struct profile *profile;
	uint64_t top; /* 0 unless the user gave it; ALL_ROWS in a browser */
	bool whole, interleave, inward;
	bool of_loops, with_asm; /* --loops and --asm */
	bool zooms_itself;       /* the inside rows are of a narrower focus than the other costs */
	enum percent_choice percent;
	const char *link_prefix;
	const struct calls *calls; /* if set, each line is followed by what it calls */

	size_t columns; /* the first events each have a pair beside the source */
	uint64_t wholes[EVENT_COLUMNS_MAX]; /* what their percentages are of */
	VEC(struct text_line) lines;        /* by file and number */
	struct table suffixes;              /* of the files' paths */
	VEC(const char *) suffix_owners;    /* the one file that ends so, or NULL */
	struct source_loops loops;          /* of the first event */
	struct remark_list remarks;
};

/* How many rows a list may have. */
static inline uint64_t report_top(const struct report *report)
{
	return report->top ? report->top : 10;
}

void report_index(struct report *report);
/* A part of that, for when the first event has changed. */
void report_gather_loops(struct report *report);
/* From here on, lines cost what they do inside the focus; or a recursive call would read 100%. */
void report_count_inward(struct report *report);
void report_release(struct report *report);

/* Where a line is in `lines`, or would be. */
size_t report_lines_before(const struct report *report, const char *file, uint64_t number);
/* NULL if the stream has no src row for the line. */
const struct text_line *report_line(const struct report *report, const char *file, uint64_t number);
/* The shortest end of the path that no other file shares. */
const char *report_file(const struct report *report, const char *file);
/* "file:line", or less if less is known. */
const char *report_place(const struct report *report, const char *file, uint64_t line);
/* Why the file may not be the one compiled, or NULL. */
const char *report_doubt(const struct report *report, const char *file);
/* The column of an event, or EVENT_COLUMNS_MAX if it has none. */
size_t report_column(const struct report *report, const struct event *event);

/* The period that an event's percentages are of, outside a function's own listing. */
uint64_t report_whole(const struct report *report, const struct total *total);
/* The same in words. `event` is its name, or "each event". */
const char *report_whole_name(const struct report *report, const char *event);
/* What the percentages beside source and instructions are of. */
const char *report_shares(const struct report *report);

void put_heading(struct report *report, const char *title, const char *remark);
/* The titles of the self and total columns, and the figures below them. */
void put_cost_titles(struct report *report);
void put_costs(struct report *report, const struct cost *const *costs);
/* The heading of a function's listing. */
void put_function_heading(struct report *report, const struct func *func, const char *remark);

void write_gaps(struct report *report, const struct total *total);
void write_zoom(struct report *report);
/* Its parts: the lines that call the function, and its own lines with report->calls beneath them.
 */
void write_direct_callers(struct report *report, const struct func *func);
void write_function(struct report *report, const struct func *func);
/* The lines of all the definition's instantiations. `func` is NULL if the stream has none. */
struct extent extent_of(const struct profile *profile, const struct func *func);
void write_changes(struct report *report);
/* `whole` shows every line, even of a long function. */
void write_extent(struct report *report, const struct extent *extent, bool whole);
/* The lines of a function that have not been written: those from `next` on. It marks any skipped.
 */
void write_stretch(struct report *report, const struct extent *lines, uint64_t next);
void write_listings(struct report *report);
