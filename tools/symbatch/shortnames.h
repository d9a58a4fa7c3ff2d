/*
 * With line tables only, an inlined function has a short name and no first line, so two of a file
 * with one name would be one function. Their entries in the debug information still differ.
 */
#pragma once

#include "common/binary/symbolizer.h"

/* Once the helper has finished: gives each such function its lowest known line as its first. */
void shortnames_part(struct symbolizer *symbolizer, const struct binary *debug);
