/*
 * GitHub-flavoured Markdown in which text from outside stays text. Such text goes in code spans:
 * a backslash would stop Markdown itself, but not what a forge then makes of @name, #1 or :smile:.
 * The strings returned are interned Markdown, fit for a table's cell or a line of prose.
 */
#pragma once

#include "common/base/intern.h"

/* Empty for a blank text. A long one is cut, so that a report stays short enough for a comment. */
const char *gfm_code(struct str text);
/* A sentence, with each word that could be more than a word as code. It must not start a line. */
const char *gfm_prose(const char *text);
/* `label` is Markdown. Without a URL it stands alone. */
const char *gfm_link(const char *label, const char *url);

enum { GFM_COLUMNS_MAX = 18 };

/* Columns that are empty in every row are left out, and so is a table without rows. */
struct gfm_table {
	size_t figures;                      /* the first columns, which are aligned right */
	const char *titles[GFM_COLUMNS_MAX]; /* like the cells, Markdown */
	VEC(struct gfm_row { const char *cells[GFM_COLUMNS_MAX]; }) rows;
};

void gfm_write_table(struct buf *to, const struct gfm_table *table);
