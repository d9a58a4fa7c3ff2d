/* Frames that a stack lacks: those of functions that ended in a tail call. */
#pragma once

#include "common/cost/profile.h"

/* The function that the call at `site` names, if the next frame is another one; else NULL. */
const char *called_through(const struct loc *site, const struct loc *callee);
