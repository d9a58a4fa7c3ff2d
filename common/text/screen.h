/* Lines of text for a terminal: measured in columns, cut to its width, and safe to print. */
#pragma once

#include "common/io/out.h"
#include "common/view/view.h"

/* SGR parameters. */
#define PLAIN NULL
#define BOLD "1"
#define DIM "2"
#define WARNING "33"
#define NAME "1;36"
#define CALLEE "36"
#define REMARK "35"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

struct screen {
	struct out out;
	size_t width; /* 0 if no line is to be cut */
	bool color, unicode;
	size_t column;
	bool any_line; /* has been ended */
	struct buf scratch, formatted;
	struct topic topic; /* of the line being written */
	/* If set, it gets each line, with its SGR sequences, in place of `out`. */
	void (*take_line)(void *context, struct str text, struct topic topic);
	void *context;
};

struct screen screen_open(enum color_choice color);

/* The columns of the first character of printable UTF-8. Sets `len` to its bytes. */
size_t first_width(struct str text, size_t *len);
/* The columns that a text takes. */
size_t text_width(const char *text);
/* Text from outside is shown, never obeyed: control characters become \xHH, and tabs spaces. */
void put(struct screen *screen, const char *style, const char *text);
void put_format(struct screen *screen, const char *style, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Takes at most `room` columns, and marks a cut with "..". */
void put_within(struct screen *screen, const char *style, struct str text, size_t room);
/* The words that fit on this line. Returns the rest. */
struct str put_words(struct screen *screen, const char *style, struct str text);
/* Prose, wrapped at the screen's width. Later lines start at the current column. */
void put_wrapped(struct screen *screen, const char *style, const char *text);
/* Pads with spaces up to the column. */
void move_to(struct screen *screen, size_t column);
void end_line(struct screen *screen);
/* The columns left on this line; SIZE_MAX if lines are not cut. */
size_t room_left(const struct screen *screen);

/* A whole line. `remark` may be NULL. */
void put_heading(struct screen *screen, const char *title, const char *remark);
/* Whole lines of prose; nothing for NULL. */
void put_paragraph(struct screen *screen, const char *style, const char *text);

enum { SHARE_WIDTH = 8 };
