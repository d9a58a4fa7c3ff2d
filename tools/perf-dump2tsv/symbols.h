/* The sym rows: names that no binary need give. Only those that a frame lies in are written. */
#pragma once

#include "recording.h"

bool symbols_may_name(const struct recording *recording, const struct module *module);
void symbols_write(struct recording *recording, struct module *module);
