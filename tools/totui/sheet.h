/* Lines of the report, kept instead of printed. */
#pragma once

#include "common/text/screen.h"

struct sheet_line {
	size_t start, len; /* in `text` */
	struct topic topic;
};

/* Zeroed, it is empty. */
struct sheet {
	VEC(struct sheet_line) lines;
	struct buf text;      /* with SGR sequences */
	size_t width;         /* that it was written for; 0 until then */
	struct region memory; /* of those, and of the views that they were written from */
};

/* Empties the sheet. Until sheet_end it gets the lines that are written, and all new memory. */
void sheet_begin(struct sheet *sheet, struct screen *screen, size_t width);
void sheet_end(void);
void sheet_release(struct sheet *sheet);

static inline struct str sheet_text(const struct sheet *sheet, const struct sheet_line *line)
{
	return str_first(str_from(buf_view(&sheet->text), line->start), line->len);
}

/* Takes the next run of text in one style. `codes` gets its SGR parameters, and is empty for none.
 */
struct str sheet_cut_run(struct str *text, struct str *codes);
/* Whether the line shows the words, in any case. */
bool sheet_line_has(const struct sheet *sheet, const struct sheet_line *line, const char *words);
