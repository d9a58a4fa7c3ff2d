/*
 * g++ gives a lambda's operator() no first line, and inlined it has no other name, so all those of
 * a file would be one function. The type of its closure has the line.
 */
#pragma once

#include "common/binary/symbolizer.h"

/* Once the helper has finished: gives the lambdas in its answers the first lines that they lack. */
void lambdas_place(struct symbolizer *symbolizer, const struct binary *debug);
/* That also marks the bodies of Rust's async fns. This gives "m::f" for "m::f::{{closure}}". */
const char *async_fn_name(const char *body);
