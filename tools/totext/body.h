/* One function's instructions, and their layout beside its source. */
#pragma once

#include "report.h"

struct instruction {
	const struct insn *insn;
	const struct cost *costs[EVENT_COLUMNS_MAX];
};

struct body {
	const struct func *func;
	double heat;
	VEC(struct instruction) code;
};

void body_write(struct report *report, const struct body *body);
