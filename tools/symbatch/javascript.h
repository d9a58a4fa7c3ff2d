/* JavaScript: source maps are to a script what DWARF is to a binary. */
#pragma once

#include "batch.h"

/* Writes each script's bin and embed rows and gives its addresses their locs. Returns 0 or -1. */
int scripts_answer(struct batch *batch);
