/* The sym rows: names that no binary need give. Only those that a frame lies in are written. */
#pragma once

#include "recording.h"

/* Call it after the last sample. */
void symbols_write(struct recording *recording);
