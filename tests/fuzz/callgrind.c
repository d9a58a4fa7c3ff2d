/* The parser of callgrind and cachegrind, on any text and not only what is told to be theirs. */
#include "harness.h"
#include "tools/prof2tsv/callgrind_parse.h"

void fuzz(struct str text)
{
	struct input in = { .name = "input", .borrowed = true, .at_end = true };
	struct callgrind profile = { 0 };

	buf_str(&in.buf, text);
	callgrind_parse(&profile, &in);
	input_close(&in);
}
