/*
 * Finds the punctuation of C, C++, Rust and JavaScript, a line at a time. It passes over comments,
 * literals, directives, and #else branches, whose braces would repeat those of the first branch.
 */
#pragma once

#include "common/base/str.h"

/* One of {}()[];: with the rest of its line. */
struct punctuation {
	char mark;
	struct str before, after;
};

/* Zeroed but for `is_script`, it stands in plain code. */
struct lexer {
	bool is_script;
	struct str line, rest;
	const char *closer; /* what ends the comment or raw string that we are in, or NULL */
	bool in_template;   /* between JavaScript's backquotes */
	long skipped_ifs;   /* how deep inside an #else branch */
};

/* Lines must be given in order. */
void lexer_start_line(struct lexer *lexer, struct str line);
/* False at the end of the line. */
bool lexer_next(struct lexer *lexer, struct punctuation *found);
