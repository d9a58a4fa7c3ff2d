/* Asks this machine's package manager where a binary came from. */
#pragma once

#include "common/stream/rows.h"

/* "NAME=VERSION" of its debug package; NULL unless dpkg installed this very build. Asks once. */
const char *debug_package_of(const struct bin *bin);
