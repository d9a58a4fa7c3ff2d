/* What a report on a diff lists for one event, in the same words for every writer. */
#pragma once

#include "common/cost/profile.h"

/* A change as people read it. No member is NULL; what is not known is "". */
struct change_words {
	enum verdict verdict;
	const char *word;           /* "grew", "shrank" or "noise" */
	const char *share, *margin; /* of the old total: "-61.2%", and "4.1%" either way */
	const char *amount;         /* "-1.70 s" */
	const char *before, *after;
	const char *adjusted; /* "+8.0% beyond the machine's load", if that differs much */
};

/* A library function that a line calls. */
struct changed_call {
	struct change_words change;
	const char *name;
	const char *remark; /* "new", "gone" or "" */
};

/* A line, a function, or words that stand for several. */
struct changed_row {
	struct change_words change;
	const char *label; /* the words; if set, the row has no place, function or text */
	const char *function;
	const char *file;            /* or NULL, and then `binary` says where it is */
	const char *binary;          /* fit to show */
	uint64_t line;               /* the new number if there is one, or else the old, or NONE */
	bool is_old_line;            /* so that the number leads nowhere in today's file */
	const char *remark;          /* "edited", "added", "removed" or "" */
	const char *text, *old_text; /* interned, or NULL */
	const char *with_calls;      /* the change of its total; "" for an own line, which is one */
	VEC(struct changed_call) calls;
};

/* Changes beyond noise come first, the largest first. The rows add up to the whole change. */
struct change_table {
	const char *title;
	bool has_margins, has_totals; /* some row has `margin`, or `with_calls` */
	VEC(struct changed_row) rows;
};

struct changes {
	struct change_table
		lines; /* the user's own; by self cost, if the stream has none of those */
	struct change_table functions;
};

/* With `top` each table lists up to that many changes; with 0, the few that matter. */
struct changes changes_gather(const struct profile *profile, const struct diffall *all,
			      uint64_t top);
void changes_release(struct changes *changes);

/* What the shares are of: "% of the old 2.10 s a run". */
const char *changes_whole_name(const struct profile *profile, const struct diffall *all);
struct change_words change_in_words(const struct diffall *all, const struct change *change);
/* One row of the diff, without its calls. */
struct changed_row changed_row_of(const struct diffall *all, const struct delta *delta);
/* "std::map::find -1.90 s (gone), ..." `spell` gives a name as the format needs it. */
const char *changed_calls_phrase(const struct changed_row *row,
				 const char *(*spell)(struct str name));
