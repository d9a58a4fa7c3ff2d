/*
 * What a user means by "a function": one definition, with all its instantiations and copies. A
 * func row is one compiled function; func_table.h decides those.
 */
#pragma once

#include "common/cost/profile.h"
#include "common/cost/shown.h"

/* Sets each func's `definition`: from the stream's member rows, or else by name and place. */
void identity_decide(struct profile *profile);
/* Widens the lines of a definition, at first zeroed, by those of one of its members. */
void extent_join(struct extent *whole, const struct extent *member);
/* What to call a definition: one with several members goes without their template arguments. */
const char *definition_column(const struct func *definition);
