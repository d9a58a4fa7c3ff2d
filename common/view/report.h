/* What every view is made from: the profile, the reader's options, and places as reports name them.
 */
#pragma once

#include "common/cost/facts.h"
#include "common/report/loops.h"
#include "common/report/thresholds.h"
#include "common/report/words.h"
#include "common/view/view.h"

/* As `top`: every row, even one without self cost, and every table. */
#define ALL_ROWS UINT64_MAX

enum { EVENT_COLUMNS_MAX = 6 };

/* A line of source, with a cost for each of the profile's first events. */
struct text_line {
	const char *file, *text;
	uint64_t number;
	const struct cost *costs[EVENT_COLUMNS_MAX];
};

enum percent_choice { PERCENT_LOCAL, PERCENT_GLOBAL, PERCENT_BY_FOCUS };

/* The owner sets the first four members. Views only read it. */
struct report {
	const struct profile *profile;
	uint64_t top; /* 0 unless the user gave it */
	bool whole;
	enum percent_choice percent;

	VEC(struct text_line) lines;  /* by file and number */
	struct table suffixes;        /* of the files' paths */
	struct strings suffix_owners; /* the one file that ends so, or NULL */
	struct remark_list remarks;
};

void report_index(struct report *report);

/* How many rows a list may have. */
static inline uint64_t report_top(const struct report *report)
{
	return report->top ? report->top : 10;
}

/* Without --top, a ranked table has its first `least` rows, and up to `most` that have `share`. */
struct bounds {
	size_t least, most;
	double share;
};

#define LEADING_TABLE ((struct bounds){ 3, 8, 1.0 })
#define FOLLOWING_TABLE ((struct bounds){ 3, 5, 2.0 })

bool report_lists(const struct report *report, struct bounds bounds, size_t index, double share);

/*
 * What an event's shares are of, outside a function's own listing. Threads that only wait would
 * dwarf the time of the others, so where there are such, times stand in place of shares. A heap
 * is shown in amounts too.
 */
struct scale report_scale(const struct report *report, const struct total *total);
/* The same in words: "% of CPU time". */
const char *report_scale_name(const struct report *report, struct scale scale);
/* That, or NULL where it goes without saying. */
const char *report_scale_remark(const struct report *report, struct scale scale);

/* Where a line is in `lines`, or would be. */
size_t report_lines_before(const struct report *report, const char *file, uint64_t number);
/* NULL if the stream has no src row for the line. */
const struct text_line *report_line(const struct report *report, const char *file, uint64_t number);
/* The shortest end of the path that no other file shares. */
const char *report_file(const struct report *report, const char *file);
/* "file:line", or less if less is known. */
const char *report_place(const struct report *report, const char *file, uint64_t line);
/* The same, but without a file it is what a JIT's name for the function tells, or the binary. */
const char *report_code_place(const struct report *report, const char *file, uint64_t line,
			      const char *function, const char *dso_path);
/* Why the file may not be the one compiled, or NULL. */
const char *report_doubt(const struct report *report, const char *file);
/* "dot.c:16-17", or the binary and the address for a loop without lines. */
const char *report_loop_place(const struct report *report, const struct loop *row);

/* The place, marked if its file may have changed. */
struct view_cell place_cell(const struct report *report, const char *file, uint64_t line);
/* The line's text; without one, "in FUNCTION" if a function is given. */
struct view_cell source_cell(const struct report *report, const char *file, uint64_t line,
			     const struct func *holder);
