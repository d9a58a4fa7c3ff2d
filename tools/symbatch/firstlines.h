/*
 * OCaml and Free Pascal declare no line for a function, so nothing would place its namesakes and
 * closures, or join its instantiations. The line of its first instruction stands in.
 */
#pragma once

#include "common/binary/symbolizer.h"

/* Once the helper has finished: gives such functions in its answers a first line. */
void firstlines_find(struct symbolizer *symbolizer, const struct binary *debug);
