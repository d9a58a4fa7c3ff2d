/* One function's instructions, and their layout beside its source. */
#pragma once

#include "common/text/screen.h"
#include "common/view/listing.h"

struct instruction {
	const struct insn *insn;
	const char *file; /* the line beside which it stands */
	uint64_t line;
	struct event_costs costs;
	bool is_wanted; /* shown even if it is cold */
};

/* Inlined code belongs to the line that called it. */
struct instruction instruction_of(const struct insn *insn);

struct body {
	const struct func *func;
	double heat;
	VEC(struct instruction) code;
};

void body_sort(struct body *body);
/* With `interleave`, source stands among the instructions even where there is room beside them. */
void body_write(struct screen *screen, const struct listing *listing, const struct body *body,
		bool interleave);
