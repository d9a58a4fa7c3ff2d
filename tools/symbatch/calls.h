/* Whom a call instruction calls, which after a tail call is not the next frame on the stack. */
#pragma once

#include "common/binary/image.h"

/* The function that a direct call ending at this address calls, or NULL. Stubs do not count. */
const char *direct_callee(const struct image *image, uint64_t vaddr);
