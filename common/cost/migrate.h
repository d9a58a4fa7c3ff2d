/* Brings an older stream's rows up to date as they are loaded, so that no other code has to. */
#pragma once

#include "common/cost/profile.h"

/* Gives an event the kinds of row, and the outcome of a diff, that were added later. */
void migrate_rows(struct event_rows *rows, struct profile *profile);
