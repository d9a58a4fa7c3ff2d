/* The views that show source: under a focus, around the hottest lines, and in a diff. */
#pragma once

#include "common/view/listing.h"

/* focus.c: the callers, the whole source with what each line calls, and what to type to go deeper.
 */
void view_focus(struct document *document, struct listing *listing);
/* Its parts, for a browser. */
void view_direct_callers(struct document *document, const struct listing *listing,
			 const struct func *func);
void view_function(struct document *document, const struct listing *listing,
		   const struct func *func);
/* The lines of all the definition's instantiations. Its `func` is NULL if the stream has none. */
struct extent extent_of(const struct profile *profile, const struct func *func);

/* excerpts.c: the source around the hottest lines, and what to ask next. */
void view_excerpts(struct document *document, const struct listing *listing);

/* changed_source.c: the source of each function that a diff's focus names, with both sides' costs.
 */
void view_changed_source(struct document *document, const struct report *report,
			 const struct diffall *all);
/* The options that look closer at the first row of a ranked view. */
void view_next(struct document *document, const struct report *report, const struct view *leading);
