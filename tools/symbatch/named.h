/*
 * The frames of perf script text, known by symbol and offset. The text has no build ids, so the
 * low bits of its addresses, which no loader changes, must agree with the binary.
 */
#pragma once

#include "job.h"

/* Finds the virtual addresses of perf script's frames. */
void named_resolve(struct job *job);
/* Places the loc and its function as far as the sym row does, which takes no binary. */
void named_place(const struct sym *sym, struct loc *loc, struct func *func);
/* True if the profile gives both the frame's lines and its instruction. `keyed` may be NULL. */
bool named_has_file_offset(const struct keyed *keyed);
