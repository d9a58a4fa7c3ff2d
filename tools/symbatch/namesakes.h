/* A relative path, such as src/util.c, can mean a different file in each binary. */
#pragma once

#include "batch.h"

/* Where the binaries show that it does, puts each one's name before the path in its locs. */
void namesakes_separate(struct batch *batch);
