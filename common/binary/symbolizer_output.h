/*
 * The symbolizers' replies. Each starts with the echo of its address, which is checked, so that
 * no answer can go to the wrong question.
 */
#pragma once

#include "common/binary/symbolizer_state.h"

/* Takes one line of the helper's output. Returns 0, or -1 if it is rubbish. */
int symbolizer_parse(struct task *task, struct str line);
