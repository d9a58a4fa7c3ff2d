/*
 * gcc gives no linker's name to an inlined function that other files cannot call, which includes
 * every template that takes a lambda. Its namespace is known only from where its entry lies.
 */
#pragma once

#include "common/binary/symbolizer.h"

/* Once the helper has finished: sets the `scope` of such functions. Nested functions get one too.
 */
void enclosing_find(struct symbolizer *symbolizer, const struct binary *debug);
