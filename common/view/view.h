/*
 * The model of a report. A view is a table that has been reckoned, chosen and worded: a title,
 * typed columns, and rows that each have a place. Writers only lay views out, and each can lay out
 * any.
 */
#pragma once

#include "common/base/group.h"
#include "common/stream/rows.h"

enum { VIEW_COLUMNS_MAX = 16 };

/* What the figures of a view are measured against. */
struct scale {
	const struct event *event;
	uint64_t whole;
	bool as_amounts; /* a share would mislead, so the amount is shown in its place */
	bool is_fine;    /* shares have two decimals */
	uint64_t runs;   /* if more than one, amounts are shown as the mean of so many */
};

/* The figures come first, in a view's columns too. */
enum cell_type {
	AS_NOTHING,    /* ends the columns */
	AS_VERDICT,    /* a word that stands before the figures */
	AS_SHARE,      /* a period, as a share of the whole */
	AS_CHANGE,     /* the same with a sign */
	AS_MARGIN,     /* how far a change may be off, as a share */
	AS_AMOUNT,     /* a period, in its unit */
	AS_DIFFERENCE, /* the same with a sign */
	AS_NUMBER,     /* a count, a line's number or an id */
	AS_PLACE,      /* where the row's topic is, in short */
	AS_SOURCE,     /* a line of source, without its indentation */
	AS_LISTED,     /* the same with it */
	AS_FUNCTION,   /* a writer may shorten it */
	AS_NAME,       /* any other text from outside */
	AS_PROSE,
};

enum tone { TONE_PLAIN, TONE_FAINT, TONE_OWN, TONE_LIBRARY, TONE_WORSE, TONE_BETTER };

struct view_column {
	const char *title;
	enum cell_type type;
	bool is_minor;     /* left out where room is short */
	const char *event; /* its title, in a view that has columns for several */
};

/* Zeroed, it has no value. A figure whose text is "" has one that people need not see. */
struct view_cell {
	const char *text;
	enum tone tone;
	uint64_t number; /* a signed one as its two's complement */
	double percent;
};

enum topic_kind {
	TOPIC_NONE,
	TOPIC_WORDS, /* an entry of a list that leads nowhere */
	TOPIC_MORE,  /* stands for rows that are left out */
	TOPIC_LINE,
	TOPIC_CALL,
	TOPIC_FUNCTION,
	TOPIC_INSTRUCTION,
	TOPIC_LOOP,
};

/* What a row is about, so that an editor, a link or a browser can open it. */
struct topic {
	enum topic_kind kind;
	const char *file;
	uint64_t line;
	uint64_t period;           /* what ranks it among its like */
	const struct func *holder; /* of the line or the loop, if that is known */
	const struct func *func;   /* the function, or the callee */
	uint64_t vaddr, column;
	const char *range; /* of a stall, as --time takes it */
};

/* From ROLE_CALL on, a row explains the last entry above it. */
enum row_role {
	ROLE_ENTRY,
	ROLE_CALL,    /* what the entry calls */
	ROLE_END,     /* goes on with the row above: where its cost ends up */
	ROLE_PART,    /* a loop that the compiler made of it, or when it ran */
	ROLE_REMARK,  /* the compiler's */
	ROLE_FINDING, /* what the reader must not miss */
	ROLE_ASIDE,
	ROLE_CAUSE, /* what the entry waited for; its topic is that line, if it has one */
};

/* After its cells, a row reads as its words, its name, any figures in passing, and `after`. */
struct view_row {
	enum row_role role;
	struct topic topic;
	const struct view_cell *cells; /* one for each column; NULL for none */
	const char *words;             /* ours */
	const char *name;              /* from outside: a function's, or source text */
	const char *after;
	bool in_passing; /* its figures follow its name, and leave the columns to the entries */
	size_t depth;    /* of an entry that is a branch of the one above */
};

enum saying_kind { SAY_HEADLINE, SAY_HEADING, SAY_PLAIN, SAY_FAINT, SAY_WARNING };

struct saying {
	enum saying_kind kind;
	const char *text;
	const char *lead; /* what a headline is about, or a heading's title; or NULL */
};

enum view_shape {
	SHAPE_TABLE,
	SHAPE_TREE,    /* its text follows the branches, and is not aligned */
	SHAPE_LISTING, /* source in order; its title is a function, and its sayings come first */
	SHAPE_OPENING, /* the sentences with which a report begins */
	SHAPE_WARNINGS /* a table of what the others lack */
};

struct view {
	const char *name;           /* for programs */
	const char *title, *remark; /* either may be NULL */
	struct scale scale;
	struct view_column columns[VIEW_COLUMNS_MAX + 1];
	const char *subject; /* the function or the pool that it is about, or NULL */
	enum view_shape shape;
	VEC(struct view_row) rows;
	VEC(struct saying) sayings; /* the sentences below it */
	struct arena cells;
};

/* Views in the order of reading. Zeroed, it is empty. */
struct document {
	VEC(struct view *) views;
};

/* Adds a view with these members. One that stays without rows and sayings is not shown. */
#define view_open(document, ...) document_add(document, &(struct view){ __VA_ARGS__ })
/* Adds a row with these members. */
#define view_add(view, ...) view_add_row(view, (struct view_row){ __VA_ARGS__ })
#define CELLS(...) ((const struct view_cell[VIEW_COLUMNS_MAX]){ __VA_ARGS__ })

struct view *document_add(struct document *document, const struct view *view);
void view_add_row(struct view *view, struct view_row row);
/* Adds a heading for the views that follow. */
void view_heading(struct document *document, const char *title, const char *remark);
/* Nothing is added if the text is NULL. */
void view_say(struct view *view, enum saying_kind kind, const char *text);

/* These two are blank for a period of 0. */
struct view_cell share_cell(struct scale scale, uint64_t period);
struct view_cell amount_cell(struct scale scale, uint64_t period);
/* Blank for NONE. */
struct view_cell number_cell(uint64_t number);

/* For writers. */

size_t view_width(const struct view *view);
/* Whether any row has something to show in the column. */
bool view_uses(const struct view *view, size_t column);
/* The first row after this one that does not explain the same entry. */
const struct view_row *view_next_entry(const struct view *view, const struct view_row *row);
/* "std::map::find (43.2%)". `spell` gives the name as the format needs it, and `say` the words. */
const char *view_phrase(const struct view *view, const struct view_row *row,
			const char *(*say)(const char *words),
			const char *(*spell)(const char *name));

static inline bool view_is_empty(const struct view *view)
{
	return !view->rows.len && !view->sayings.len;
}

static inline bool is_figure(enum cell_type type)
{
	return type < AS_PLACE;
}

static inline const char *cell_text(const struct view_row *row, size_t column)
{
	return row->cells ? text_or(row->cells[column].text, "") : "";
}
