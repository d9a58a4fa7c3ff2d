/* The views of a diff: its verdict, and the lines and functions that changed. */
#pragma once

#include "common/view/report.h"

/* With `as_table`, the verdict's figures follow for programs. */
void view_verdict(struct document *document, const struct report *report, const struct diffall *all,
		  bool as_table);
/* The diffown, diffline or difffunc rows that matter. */
void view_changes(struct document *document, const struct report *report, const struct diffall *all,
		  enum row_kind kind);
/* All of them, changed or not. */
void view_every_change(struct document *document, const struct report *report,
		       const struct diffall *all, enum row_kind kind);
/* Own lines if the diff has any, or else lines by self cost. */
enum row_kind changed_lines_kind(const struct report *report, const struct diffall *all);

enum tone tone_of(const struct change *change);
/* As a share of the old total; blank if that is 0. */
struct view_cell change_cell(const struct diffall *all, int64_t change, enum tone tone);
/* One side's cost. By share, the sides are not on one scale, so it is a share of its own side. */
struct view_cell side_cell(const struct diffall *all, struct amount part, struct amount whole);
