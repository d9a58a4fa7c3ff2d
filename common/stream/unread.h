/* The profiles that we know by their start but do not read. */
#pragma once

#include "common/base/str.h"

/* What the file is and what to do about it, as the end of a message; or NULL. */
const char *unread_format(struct str start);
