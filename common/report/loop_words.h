/* What is said of a loop. The strings are interned, or constant. */
#pragma once

#include "common/report/source_loop.h"

/* What the two figures of a loop are. */
#define LOOP_FIGURES "body leaves out inner loops and calls"

/* "scalar, 14 instructions, 2 divisions" */
const char *loop_phrase(const struct machine_loop *part);
/* "vector body", "remainder" or "loop" */
const char *loop_part_name(const struct loop *row);
/* "16-17", "16", or "" without a line. */
const char *loop_lines(const struct loop *row);
/* The function that the loop is written in: "dot", or "dot in main" if it was inlined there. */
const char *loop_function(const struct profile *profile, const struct loop *row, size_t room);
/* A remark of the loop, after its place if that is not the loop statement. */
const char *loop_remark_words(const struct source_loop *loop, const struct remark *remark);
/* "Loops may be missing…" if the function has an indirect jump; otherwise NULL. */
const char *loops_hidden_in(const struct profile *profile, const struct func *func);
/* What to say where the list is empty. */
const char *loops_absence(const struct profile *profile);
/* How to get remarks for the listed loops, if the stream has none; otherwise NULL. */
const char *loops_advice(const struct profile *profile, const struct source_loops *loops);
