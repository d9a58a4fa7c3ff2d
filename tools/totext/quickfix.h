/* The user's lines as an editor's list of places, spelled as a compiler's. */
#pragma once

#include "report.h"

void write_quickfix(struct report *report);
