/* Makes the rows of a place, by asking for views and laying them out. */
#pragma once

#include "browser.h"

/* `write_keys` writes the list of keys. */
void view_make(struct browser *browser, void (*write_keys)(struct screen *screen));
/* The columns by which a row of that depth is indented. */
size_t view_indent(size_t depth);
