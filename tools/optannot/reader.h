/* Tells what a file of remarks is, and feeds it to its parser in bounded memory. */
#pragma once

#include "common/io/input.h"
#include "message.h"

/*
 * Delivers the remarks that are whole, and warns of any fault. A file that was only found in a
 * folder, and not `is_named`, may be anything else without a warning. False after a warning.
 */
bool read_remarks(struct input *in, bool is_named, struct listener *listener);

#define HOW_TO_GET_REMARKS                                                                         \
	"build with gcc -fopt-info-vec-inline-optimized-missed, clang -fsave-optimization-record " \
	"or rustc -Cremark=all -Ccodegen-units=1, and keep standard error too"
