/*
 * The byvia rows: what the user's own lines spend in libraries. Each sample is put down to its
 * innermost own line, the function that this line calls (the callee), and the function in which
 * that call ends up (the end).
 */
#pragma once

#include "common/cost/tally.h"

/* The definition in which the library call of the stack's innermost own line ends up, or NULL. */
const struct func *via_end(const struct profile *profile, const struct stack *stack);
/* The row that the weight belongs to, with no cost yet. */
struct byvia via_row(const struct profile *profile, const struct weight *weight);
enum activity stack_state(const struct profile *profile, const struct stack *stack);
/* "futex" for the kernel's __x64_sys_futex; NULL for a function that is no system call. */
const char *system_call_name(const struct func *func);
/* Gives the byvia rows of what the tally last summed under this zoom, the costliest first. */
void via_rows_put(const struct tally *tally, const struct zoom *zoom, struct row_sink sink);
