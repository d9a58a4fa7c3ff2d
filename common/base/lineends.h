/* Source lines, counted as the compiler counted them. */
#pragma once

#include "common/base/str.h"

struct line_cutter {
	struct str rest;
	bool returns_end; /* a carriage return ends a line by itself */
	size_t span;      /* how much of `rest` lies up to the next such one; 0 if not yet known */
};

/* rustc alone knows no line end but the newline. */
static inline struct line_cutter line_cutter_over(struct str text, const char *file_name)
{
	return (struct line_cutter){ text, !str_ends(str_of(file_name), ".rs") };
}

static inline size_t length_through_lone_return(struct str text)
{
	struct str rest = text;

	do
		str_cut(&rest, '\r');
	while (str_starts(rest, "\n"));
	return text.len - rest.len;
}

/* Takes the next line, with its ending. */
static inline struct str line_cut(struct line_cutter *cutter)
{
	struct str line, after;

	if (!cutter->span)
		cutter->span = cutter->returns_end ? length_through_lone_return(cutter->rest)
						   : cutter->rest.len;
	line = after = str_first(cutter->rest, cutter->span);
	str_cut(&after, '\n');
	line.len -= after.len;
	cutter->span = after.len;
	cutter->rest = str_from(cutter->rest, line.len);
	return line;
}

static inline struct str line_without_end(struct str line)
{
	str_chop(&line, "\n");
	str_chop(&line, "\r");
	return line;
}
