/* A frame in perf script's text: ADDRESS [SYMBOL[+0xOFFSET]] [(DSO) or (inlined)] [BRANCH]... */
#pragma once

#include "common/base/str.h"

struct script_frame {
	uint64_t address, offset; /* the offset into the symbol may be NONE */
	const char *symbol, *dso; /* interned; NULL if not known */
	bool inlined;
};

/* False if the text does not start with an address. */
bool script_parse_frame(struct str text, struct script_frame *frame);
/* Finds the frame that ends a sample without a stack. A tracepoint's text may come before it. */
bool script_find_frame(struct str text, struct script_frame *frame);
