/* Running the recorder so that, if we are ended, all that the recorded command started ends too. */
#pragma once

#include "plan.h"

/*
 * Returns the recorder's status. Its output goes to standard error. Ctrl-C ends only the recorder,
 * and sets `interrupted`.
 */
int keeper_run(const struct stage *recorder, bool *interrupted);
