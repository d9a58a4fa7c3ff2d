/* Remarks among the lines of a build log: clang's, rustc's and those of gcc's -fopt-info. */
#pragma once

#include "message.h"

/* Zeroed, it is at the start of a log. */
struct log {
	struct buf plain;
	bool awaits_reason;
};

/* Delivers the line's remark, if it has one. */
void log_line(struct log *log, struct str line, struct listener *listener);
