/* One line of folded stacks, "ROOT;...;LEAF WEIGHT": the rules both to tell it and to read it. */
#pragma once

#include "common/base/str.h"

struct folded_line {
	struct str text; /* without the blanks around it; empty for a comment */
	struct str frames,
		weight; /* `weight` is the last word, if that is a number in any spelling */
	bool has_callers;
};

struct folded_line folded_line_parse(struct str text);
/* Takes one frame, and the semicolon after it, off the front. */
struct str folded_cut_frame(struct str *frames);

/* Such lines are left out if they come before the first stack. */
static inline bool folded_line_is_title(const struct folded_line *line)
{
	return !line->weight.len && !line->has_callers;
}

/* Whether a text is folded stacks. `is_cut` says that more follows. */
bool folded_text_fits(struct str text, bool is_cut);
