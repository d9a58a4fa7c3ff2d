/* A frame in perf script's text: ADDRESS [SYMBOL[+0xOFFSET]] [(DSO) or (inlined)] [BRANCH]... */
#pragma once

#include "common/base/str.h"

struct script_frame {
	uint64_t address, offset; /* the offset into the symbol may be NONE */
	const char *symbol, *dso; /* interned; NULL if not known */
	const char *file;         /* from -F +srcline, or NULL */
	uint64_t line;
	bool inlined;
	bool padded; /* its address is laid out as perf does it */
};

/* False if the text does not start with an address. */
bool script_parse_frame(struct str text, struct script_frame *frame);
/* Reads the line that -F +srcline puts after a frame. False if the text is something else. */
bool script_parse_srcline(struct str text, struct script_frame *frame);
/* The text up to the registers, instruction and other fields that perf prints after a frame. */
struct str script_without_tail(struct str text);
/* Finds the frame that ends a sample without a stack. Other fields may come before it. */
bool script_find_frame(struct str text, struct script_frame *frame);
